"""The lemma lexicon of format 3, as format 4 holds it."""

import numpy as np

from bilstm_parser.arrays import NONE
from bilstm_parser.io.storage import Archive, require, require_cells, require_shapes


def to_format_4(archive: Archive) -> None:
    """Format 3 lists the treebank's analyses, so the lexicon is learned from them anew."""
    from bilstm_parser.tagging.analyses import Analysis  # late: only old models need these
    from bilstm_parser.tagging.lemma_fitting import joint_of, lexicon_of
    from bilstm_parser.tagging.lemma_lexicon import stored_edits

    stored, arrays = archive.description["lemmas"], archive.group("lemmas")
    forms, lemmas = stored["forms"], stored["lemmas"]
    tags = [(upos, xpos, feats) for upos, xpos, feats in stored["tags"]]
    edits = [*stored_edits(stored["edits"]), None]  # the last is that of NONE
    for texts in (forms, lemmas, [tag for own in tags for tag in own]):
        require_cells(texts, "the entries of its lemma lexicon")
    names = "tag_ids", "edit_ids", "counts"
    require_shapes(arrays, dict.fromkeys(names, (len(forms),)), np.int32)
    tag_ids, edit_ids, counts = (archive.arrays.pop(f"lemmas/{name}").tolist() for name in names)
    require(
        0 <= min(tag_ids) <= max(tag_ids) < len(tags)
        and NONE <= min(edit_ids) <= max(edit_ids) < len(edits) - 1
        and min(counts) > 0,
        "its lemma lexicon is malformed",
    )
    rows = zip(forms, lemmas, tag_ids, edit_ids, counts, strict=True)
    gold = [
        Analysis(form, lemma, tags[tag_id], edits[edit_id], count)
        for form, lemma, tag_id, edit_id, count in rows
    ]
    gold.sort(key=lambda own: -own.times)
    lexicon_of(gold, joint_of(gold)).add_to(archive)

# Each query, with the same for spaCy's DependencyMatcher: [name, attributes] for the first node,
# and then [earlier name, operator, name, attributes].
"pattern { V [upos=VERB]; V -[nsubj]-> S; V -[obj]-> O }":
  [[V, {POS: VERB}], [V, ">", S, {DEP: nsubj}], [V, ">", O, {DEP: obj}]]
"pattern { N [lemma=time|dog]; N -[amod]-> A }":
  [[N, {LEMMA: {IN: [time, dog]}}], [N, ">", A, {DEP: amod}]]
"pattern { V -[iobj]-> I; V -[obj]-> O }":
  [[V, {}], [V, ">", I, {DEP: iobj}], [V, ">", O, {DEP: obj}]]
"pattern { V -[nsubj:pass]-> P; V -[obl:agent]-> A }":
  [[V, {}], [V, ">", P, {DEP: "nsubj:pass"}], [V, ">", A, {DEP: "obl:agent"}]]
"pattern { V [upos=VERB]; V -[1=obl]-> N; N -[case]-> P; P [lemma=in] }":
  [[V, {POS: VERB}], [V, ">", N, {DEP: {REGEX: "^obl(:|$)"}}], [N, ">", P, {DEP: case, LEMMA: in}]]
"pattern { A [upos=ADJ]; N [upos=NOUN]; A < N }":
  [[A, {POS: ADJ}], [A, ".", N, {POS: NOUN}]]
"pattern { I [lemma=if]; M [xpos=MD]; I << M }":
  [[I, {LEMMA: if}], [I, ".*", M, {TAG: MD}]]
"pattern { V [upos=VERB]; P [PronType=Rel]; V ->> P }":
  [[V, {POS: VERB}], [V, ">>", P, {MORPH: {IS_SUPERSET: [PronType=Rel]}}]]
'pattern { V [form=re".*ing", upos=VERB]; V -[obj]-> O }':
  [[V, {ORTH: {REGEX: "ing$"}, POS: VERB}], [V, ">", O, {DEP: obj}]]
"pattern { W [form=/wh.*/i] }":
  [[W, {LOWER: {REGEX: "^wh"}}]]
"pattern { V [Tense=Past, VerbForm=Fin]; V -[nsubj]-> S; S [upos=PRON] }":
  [[V, {MORPH: {IS_SUPERSET: [Tense=Past, VerbForm=Fin]}}], [V, ">", S, {DEP: nsubj, POS: PRON}]]
"pattern { V -[nsubj]-> S; V << S }":
  [[V, {}], [V, ">++", S, {DEP: nsubj}]]
"pattern { N [upos=NOUN]; N -[amod]-> A; N -[amod]-> B; A << B }":
  [[N, {POS: NOUN}], [N, ">", A, {DEP: amod}], [A, "$++", B, {DEP: amod}]]
"pattern { X [upos<>NOUN|PROPN|VERB]; X -[conj]-> Y }":
  [[X, {POS: {NOT_IN: [NOUN, PROPN, VERB]}}], [X, ">", Y, {DEP: conj}]]
"pattern { V -[xcomp]-> C; C -[mark]-> T; T [lemma=to]; C -[obj]-> O }":
  [[V, {}], [V, ">", C, {DEP: xcomp}], [C, ">", T, {DEP: mark, LEMMA: to}], [C, ">", O, {DEP: obj}]]
"pattern { N -[acl:relcl]-> V; V -[nsubj|obj]-> P; P [upos=PRON] }":
  [[N, {}], [N, ">", V, {DEP: "acl:relcl"}], [V, ">", P, {DEP: {IN: [nsubj, obj]}, POS: PRON}]]
"pattern { V [lemma=give|take]; V -[^punct|aux]-> D }":
  [[V, {LEMMA: {IN: [give, take]}}], [V, ">", D, {DEP: {NOT_IN: [punct, aux]}}]]
"pattern { V -[compound:prt]-> P; delta(V, P) = 1 }":
  [[V, {}], [V, ">+", P, {DEP: "compound:prt"}]]
"pattern { A [upos=ADJ]; A -[cop]-> C; A -[nsubj]-> S; A -[advmod]-> M }":
  [[A, {POS: ADJ}], [A, ">", C, {DEP: cop}], [A, ">", S, {DEP: nsubj}], [A, ">", M, {DEP: advmod}]]
"pattern { V [lemma=say|think]; V -[ccomp]-> C; N [lemma=not]; C ->> N }":
  [[V, {LEMMA: {IN: [say, think]}}], [V, ">", C, {DEP: ccomp}], [C, ">>", N, {LEMMA: not}]]

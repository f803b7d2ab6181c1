/* Checking and repairing trees under the rules of ud/rules.py, which explains them. */
#ifndef BPARSE_RULES_H
#define BPARSE_RULES_H

#include "native.h"

#define KINDS 64
#define NO_NODE (-1)
#define NOT_ROOT (-2) /* in place of a kept head: any but ROOT */
#define FREE (-1)     /* in place of the kind of a given label or tag */
/* A label below FREE is free too, except that it may not be of this kind. */
#define BARRED_KIND(given) (FREE - 1 - (given))

typedef uint64_t Set; /* a bit for each kind of label, kind of tag, or rule */
#define ALL (~(Set)0)

static inline int has(Set set, int64_t member) { return (set >> member) & 1; }

enum {
    ALWAYS,
    NOT_IN_EXPRESSION,
    IN_EXPRESSION,
    BEFORE_HEAD,
    REPEATED,
    APART,
    CROSSING,
    NO_SIBLING,
};

typedef struct {
    int64_t when;
    Set labels, tags, head_labels, head_tags, related;
} Rule;

/* For each kind, the rules whose set of that name holds it. */
typedef struct {
    Set labels[KINDS], tags[KINDS], head_labels[KINDS], head_tags[KINDS];
} RuleIndex;

typedef struct {
    Size count;
    const Rule *rules;
    const RuleIndex *index;
} Rulebook;

/* A sentence as the rules see it: labels and tags are kinds, and a head may be NO_NODE. */
typedef struct {
    Size nodes;
    int64_t *heads, *labels, *tags;
} Analysis;

typedef struct {
    Size word, rule;
    Size other; /* the sibling of REPEATED; for CROSSING, the dependent of the arc in the way */
    int gap;    /* for CROSSING: `other` lies under the arc, and does not descend from its head */
} Breach;

/* Whether the word breaks a rule that is not excused. If so, describes the first. */
int find_breach(const Rulebook *book, const Analysis *analysis, Size word, Set excused,
                Breach *breach);
Set broken_rules(const Rulebook *book, const Analysis *analysis, Size word);

/* What a word may still be. A set of no labels bars the arc. */
typedef struct {
    Size word, head;
    Set labels_at_head, labels_elsewhere, tags;
} Restriction;

#define MOST_REMEDIES(nodes) ((nodes) + 5)

/* The ways to end a breach, and their number. The first changes the word itself. They leave out
   no valid analysis but those with REPEATED's `related` labels. */
Size list_remedies(const Rule *rule, const Analysis *analysis, const Breach *breach,
                   Restriction *remedies);

/* A parsed sentence, with all that is needed to score other analyses of it. */
typedef struct {
    Size nodes, tag_count;
    int single_root;
    double crossing_cost;
    const float *arc_scores, *tag_scores;
    LabelScorer scorer;
    const int8_t *allowed_labels;                        /* [whether the head is ROOT][label] */
    const int64_t *label_kinds, *tag_kinds;              /* of the model's labels and tags */
    const int64_t *kept_heads, *given_labels, *given_tags; /* the last two are kinds, or FREE */
    /* The best analysis without rules on entry, and the result on return. */
    int64_t *heads, *labels, *tags;
    float *label_scores; /* [word - 1][label], under each word's head */
} Parse;

/* `effort` bounds the search for better analyses than the first that obeys the rules. */
int repair(const Rulebook *book, const Parse *parse, double effort);

#endif

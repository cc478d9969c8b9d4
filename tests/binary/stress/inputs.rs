//! The texts from which the stress test draws its files, edits, queries and settings.

pub const BRACKETS: &str = "\
( (S (NP-SBJ-1 (D the) (N dog))
     (VP (V ran) (NP (-NONE- *T*-1)))))
(S (NP (D the) (N cat)) (VP (V sat) (ADVP (R down))))
";

pub const CONLLU: &str = "\
# sent_id = 1
1\tdogs\t_\tN\t_\t_\t2\tnsubj\t_\t_
2\tbark\t_\tV\t_\t_\t0\troot\t_\t_

# sent_id = 2
# text = Cats can't, dogs too
1\tCats\tcat\tNOUN\t_\tNumber=Plur\t2\tnsubj\t2:nsubj\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tca\tcan\tAUX\t_\t_\t0\troot\t0:root\t_
3\tn't\tnot\tPART\t_\t_\t2\tadvmod\t2:advmod\t_
4\t,\t,\tPUNCT\t_\t_\t5\tpunct\t5.1:punct\t_
5\tdogs\tdog\tNOUN\t_\tNumber=Plur\t2\tconj\t5.1:nsubj\t_
5.1\tcan\tcan\tAUX\t_\t_\t_\t_\t2:conj\t_
6\ttoo\ttoo\tADV\t_\t_\t5\torphan\t5.1:advmod\t_

";

/// Text to type, and values for labels, forms and attributes.
pub const FRAGMENTS: &[&str] = &[
    "",
    "\n",
    "\n\n",
    " ",
    "\t",
    "(",
    ")",
    "_",
    "1",
    "np",
    "NP",
    " shift",
    " reduce vp",
    "é😀",
    "# ",
    "@",
];

pub const QUERIES: &[&str] = &[
    "@NP=phrase < __=child",
    "/^[Nn]/ $+ __ !>> VP",
    "__ < (-NONE- < /-([0-9]+)$/#1%index) > (__ >> (__ << /-([0-9]+)$/#1%index))",
    "pattern { e: H -[nsubj|obj]-> D; D << H }",
    "pattern { X [upos=NOUN] } without { X -> Y }",
];

pub const TSURGEON_SCRIPTS: &[&str] = &[
    "np=phrase\n\nrelabel phrase nom",
    "ADVP|pp=phrase\n\nexcise phrase phrase",
    "@NP < (D=first $+ N=last)\n\ncreateSubtree NML first last",
    "S=clause < (VP <- ADVP=adverb)\n\nmove adverb >-1 clause",
    "@NP=phrase <: -NONE-\n\nprune phrase",
];

pub const GREW_SCRIPTS: &[&str] = &[
    "rule r { pattern { e: H -[nsubj]-> D } commands { e.1 = obj } }",
    "rule r { pattern { X [upos=NOUN, !Case] } commands { X.Case = Nom } }",
    "rule r { pattern { X [upos=PUNCT] } commands { del_node X } }",
];

/// Settings that precede [`LINT_SETTINGS`]. The last one makes the file invalid.
pub const SETTINGS: &[&str] =
    &["", "window = \"words\"", "window = \"classes\"", "stack-width = 2", "oops"];

pub const LINT_SETTINGS: &str = r#"
[ud]
level = 3

[[lints]]
code = "stress/adverb"
query = "VP < (ADVP=phrase < __)"
node = "phrase"
message = "{phrase} is in a verb phrase"
fix = "excise phrase phrase"

[[lints]]
code = "stress/number"
query = "pattern { * -[nsubj]-> X; X [!Number] }"
message = "{X} has no number"
fix = "X.Number = Plur"
"#;

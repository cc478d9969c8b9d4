//! The universal relations and features of version 2 of Universal Dependencies.

/// The universal relations, sorted.
#[rustfmt::skip]
pub const UNIVERSAL_RELATIONS: [&str; 37] = [
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound",
    "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
];

/// The universal features, each with its space-separated values.
pub const UNIVERSAL_FEATURES: [(&str, &str); 27] = [
    ("Abbr", "Yes"),
    ("Animacy", "Anim Hum Inan Nhum"),
    ("Aspect", "Hab Imp Iter Perf Prog Prosp"),
    (
        "Case",
        "Abe Abl Abs Acc Add Ade All Ben Cau Cmp Cns Com Dat Del Dis Ela Equ Erg Ess Gen Ill Ine \
         Ins Lat Loc Nom Par Per Sbe Sbl Spl Sub Sup Tem Ter Tra Voc",
    ),
    ("Clusivity", "Ex In"),
    ("Definite", "Com Cons Def Ind Spec"),
    ("Degree", "Abs Aug Cmp Dim Equ Pos Sup"),
    ("Deixis", "Abv Bel Even Med Nvis Prox Remt"),
    ("DeixisRef", "1 2"),
    ("Evident", "Fh Nfh"),
    ("ExtPos", "ADJ ADP ADV AUX CCONJ DET INTJ PRON PROPN SCONJ"),
    ("Foreign", "Yes"),
    ("Gender", "Com Fem Masc Neut"),
    ("Mood", "Adm Cnd Des Imp Ind Int Irr Jus Nec Opt Pot Prp Qot Sub"),
    (
        "NounClass",
        "Bantu1 Bantu2 Bantu3 Bantu4 Bantu5 Bantu6 Bantu7 Bantu8 Bantu9 Bantu10 Bantu11 Bantu12 \
         Bantu13 Bantu14 Bantu15 Bantu16 Bantu17 Bantu18 Bantu19 Bantu20 Bantu21 Bantu22 Bantu23 \
         Wol1 Wol2 Wol3 Wol4 Wol5 Wol6 Wol7 Wol8 Wol9 Wol10 Wol11 Wol12",
    ),
    ("Number", "Coll Count Dual Grpa Grpl Inv Pauc Plur Ptan Sing Tri"),
    ("NumType", "Card Dist Frac Mult Ord Range Sets"),
    ("Person", "0 1 2 3 4"),
    ("Polarity", "Neg Pos"),
    ("Polite", "Elev Form Humb Infm"),
    ("Poss", "Yes"),
    ("PronType", "Art Dem Emp Exc Ind Int Neg Prs Rcp Rel Tot"),
    ("Reflex", "Yes"),
    ("Tense", "Fut Imp Past Pqp Pres"),
    ("Typo", "Yes"),
    ("VerbForm", "Conv Fin Gdv Ger Inf Part Sup Vnoun"),
    ("Voice", "Act Antip Bfoc Cau Dir Inv Lfoc Mid Pass Rcp"),
];

/// Returns the part of `relation` before its first `:`.
pub(super) fn get_base_relation(relation: &str) -> &str {
    &relation[..relation.bytes().position(|byte| byte == b':').unwrap_or(relation.len())]
}

/// Returns whether `relation` is a universal relation or a subtype of one.
pub(super) fn is_universal_relation(relation: &str) -> bool {
    UNIVERSAL_RELATIONS.contains(&get_base_relation(relation))
}

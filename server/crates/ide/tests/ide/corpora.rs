//! Training corpora in the syntax of [`Fixture`](crate::fixture::Fixture).

pub const WCA_CORPUS: &str = "//- trained.wca
the art shift
dog n   shift reduce np
ran v   shift reduce snt

the art shift
dog n   shift reduce np
ran v   shift reduce snt
";

pub const BRACKETS_CORPUS: &str = "//- trained.mrg
(S (NP-SBJ (D the) (N dog)) (VP (V saw) (NP (D a) (J big) (N cat))))
(S (NP-SBJ (D a) (N cat)) (VP (V ran)))
";

pub fn build_conllu_corpus() -> String {
    let sentence = format_conllu("the DET 2 det / dog NOUN 3 nsubj / ran VERB 0 root");
    format!("//- trained.conllu\n{}", sentence.repeat(2))
}

/// Returns a CoNLL-U sentence. `rows` has `FORM UPOS HEAD DEPREL` for each word, separated by ` /
/// `.
pub fn format_conllu(rows: &str) -> String {
    let format_row = |(index, row): (usize, &str)| {
        let [form, class, head, relation] = row.split(' ').collect::<Vec<_>>()[..] else {
            panic!("expected four fields in `{row}`")
        };
        format!("{}\t{form}\t_\t{class}\t_\t_\t{head}\t{relation}\t_\t_\n", index + 1)
    };
    rows.split(" / ").enumerate().map(format_row).collect::<String>() + "\n"
}

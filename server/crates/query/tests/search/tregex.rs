//! The parts of Tregex that the comparison with the naive matcher does not generate.

use treewright_base::TextRange;
use treewright_query::{Query, QueryOptions, StepLimitError};
use treewright_syntax::Format;

use crate::fixture::{assert_counts, assert_errors, collect_matches, parse_query, read_document};

const TREE: &str = "( (S (NP-SBJ-1 (PRP$ my) (JJ old) (NN cafe\u{301})) (VP (VBD was) (VP (VBN sold) \
                    (NP (-NONE- *-1)) (-LRB- -LRB-) (SBAR (-NONE- 0)))) (. .)) )";

#[test]
fn descriptions_names_and_heads_match() {
    let document = read_document(Format::Brackets, TREE);
    assert_counts(
        &document,
        &QueryOptions::default(),
        &[
            ("NP", 1),
            ("@NP", 2),
            ("@-NONE-", 2),
            ("_ROOT_ < S", 1),
            ("NN < café", 1),
            ("NN < /^\\w+$/", 0),
            ("-LRB- < /^\\($/", 1),
            ("NN < /^\\p{javaLowerCase}+$/", 1),
            ("NN < /\\h/", 0),
            ("PRP$ < my", 1),
            ("PRP$=p $ JJ", 1),
            ("JJ$ NN", 1),
            ("-NONE- < 0", 1),
            ("@NP < 2 JJ", 1),
            ("/^(?!NP)N/", 1),
            ("S <<# was", 1),
            ("NN ># @NP", 1),
            ("S <+(VP) VBN", 1),
            ("/^PRP/ .+(JJ) NN", 1),
            ("@NP <... { PRP$ ; JJ ; NN }", 1),
            ("@NP <... { PRP$ ; JJ }", 0),
            ("__=a < ~a", 2),
            ("S < (@NP=a $ (VP $ =a))", 1),
            ("JJ < old | NN", 2),
            ("/-(\\d)$/#1%i : (-NONE- < /-(\\d)$/#1%i)", 2),
        ],
    );
}

#[test]
fn match_binds_terminals_variables_and_optional_nodes() {
    let document = read_document(Format::Brackets, TREE);
    let query = "JJ=tag < /^(.)/#1%initial=word ?$ RB=adverb";
    let [found] = &collect_matches(query, &QueryOptions::default(), &document)[..] else {
        panic!("expected one match")
    };
    let [tag, word] = ["tag", "word"].map(|name| found.get_node(name).expect("bound name"));
    assert_eq!((tag.id, tag.is_terminal, word.is_terminal), (word.id, false, true));
    assert_eq!((found.get_variable("initial"), found.get_node("adverb")), (Some("o"), None));
}

#[test]
fn options_supply_skipped_labels_and_word_lists() {
    let options = QueryOptions {
        skipped_labels: vec![".".into(), "NP".into()],
        word_lists: [("verbs".into(), vec!["was".into(), "sold".into()])].into(),
        ..QueryOptions::default()
    };
    let cases = [("S <: VP", 1), ("JJ", 0), ("__ < $verbs", 2), ("VBD|$verbs", 3)];
    assert_counts(&read_document(Format::Brackets, TREE), &options, &cases);
}

#[test]
fn outline_and_tree_agree_on_comments_escapes_and_errors() {
    let text = "(S (N a) /* ( */ (N 1\\/2) (N \\() ;; ) )\n  (ID x))\n\
                (S (N b) word (X))\n(S (NP (N c)\n  (V d))\n;; end\n";
    let cases = [("_ROOT_", 3), ("N < /^1.2$/", 1), ("N", 5), ("S < V", 1), ("__ !< __", 9)];
    assert_counts(&read_document(Format::Brackets, text), &QueryOptions::default(), &cases);
}

#[test]
fn wca_has_phrases_classes_and_words() {
    let text = "the art shift\ndog n shift reduce np\nran v shift reduce snt\n";
    let cases = [("snt <, (np < (n < dog))", 1), ("_ROOT_", 1), ("__", 8)];
    assert_counts(&read_document(Format::Wca, text), &QueryOptions::default(), &cases);
}

#[test]
fn error_has_a_range_and_a_cause() {
    assert_errors(&[
        ("NP <", "", "the pattern ends"),
        ("NP VP", "VP", "expected a relation"),
        ("NP < ,", ",", "as a regex"),
        ("NP < (VP", "", "expected `)`"),
        ("NP < /(/", "/(/", "invalid regular expression"),
        ("NP < /a", "/", "closing `/`"),
        ("NP=a < VP=a", "a", "already names"),
        ("NP !< VP=a < =a", "a", "no earlier node"),
        ("/a/#1%x", "#1%x", "no group 1"),
        ("NP <0 VP", "<0", "from 1"),
        ("NP < $verbs", "$verbs", "no word list"),
        (&"(".repeat(100_000), "", "more than 200"),
    ]);
    let error =
        Query::parse_tregex("% a\nNP VP\n\nrest", TextRange::new(4, 9), &QueryOptions::default());
    assert_eq!(error.expect_err("two nodes").range, TextRange::new(7, 9));
}

#[test]
fn step_limit_bounds_relations_and_regex_backtracking() {
    let document = read_document(
        Format::Brackets,
        &format!("(S{})", " (N aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa)".repeat(20)),
    );
    let tree = document.build_annotation_tree(&document.blocks()[0]);
    let options = QueryOptions { max_steps: 50_000, ..QueryOptions::default() };
    for pattern in ["S << __=a << __=b << __=c << (S $ =a)", "/^(a|aa|(?=a)a)+\\1[^a]/"] {
        assert_eq!(
            parse_query(pattern, &options).find_matches(&tree),
            Err(StepLimitError),
            "{pattern}"
        );
    }
}

//! Tsurgeon's operations, script syntax and refusals.

use treewright_query::{Language, RewriteError, RewriteErrorKind, RewriteOptions};
use treewright_syntax::Format;

use crate::fixture::{assert_script_errors, rewrite_text, rewrite_with_options};

const TREE: &str = "(S (NP (D the) (N dog)) (VP (V ran)))\n";

fn rewrite_tree(pattern: &str, operations: &str) -> Result<String, RewriteError> {
    rewrite_text(Language::Tregex, Format::Brackets, &format!("{pattern}\n\n{operations}"), TREE)
}

#[test]
fn each_operation_has_its_documented_result() {
    // Each case has a pattern, its operations, and the text of `TREE` that they replace.
    let cases = [
        ("D=d", "delete d", "(D the) ", ""),
        ("ran=w", "prune w", " (VP (V ran))", ""),
        ("VP=v", "excise v v", "(VP (V ran))", "(V ran)"),
        (
            "S < (NP=n $ VP=v)",
            "[excise n n] [relabel v X]",
            "(NP (D the) (N dog)) (VP",
            "(D the) (N dog) (X",
        ),
        ("NP=n", "relabel n NP-SBJ", "NP", "NP-SBJ"),
        ("NP=n", r"relabel n /A\/B/", "NP", "A/B"),
        ("NP=n", "relabel n |A=1|", "NP", "A=1"),
        ("NP=n", "relabel n /(N)(?<p>P)/${p}$10/", "NP", "PN0"),
        ("NP=n", "relabel n /.*/X/", "NP", "XX"),
        ("NP=n < (D < /^t(.*)/#1%v) $ __=s", "relabel n /$/-={s}-%{v}/", "NP", "NP-VP-he"),
        ("dog=w", "relabel w cat", "dog", "cat"),
        ("dog=w", "replace w (cat)", "dog", "cat"),
        ("N=n !$ A", "insert (A big) $+ n", "(N ", "(A big) (N "),
        ("V=v !$ D : D=d", "insert d $- v", "ran)", "ran) (D the)"),
        ("NP=n !< A", "insert (A big) >-2 n", "(N ", "(A big) (N "),
        ("NP=n <1 D=d", "move d >-1 n", "(D the) (N dog)", "(N dog) (D the)"),
        ("NP=n $ (VP < V=v)", "moveprune v >3 n", ") (VP (V ran))", " (V ran))"),
        ("VP=p < V=v", "replace p v (R on)", "(VP (V ran))", "(V ran) (R on)"),
        ("NP < D=d < N=n", "createSubtree X n d", "(D the) (N dog)", "(X (D the) (N dog))"),
        ("NP < N=n", "createSubtree (X (Y@)) n", "(N dog)", "(X (Y (N dog)))"),
        ("VP=p", "adjoin (X (R not) Y@) p", "(VP (V ran))", "(X (R not) (Y (V ran)))"),
        ("VP=p < V", "adjoinH (X Y@) p", "(VP (V ran))", "(VP (Y (V ran)))"),
        ("VP=p > S", "adjoinF (X=x Y@) p\nrelabel x Z", "(VP (V ran))", "(Z (VP (V ran)))"),
        ("V=v", "adjoin (X Y@) v", "(V ran)", "(X (Y ran))"),
        ("VP=p ?< R=r", "if exists r relabel p A\nif not exists r relabel p B", "VP", "B"),
    ];
    for (pattern, operations, old, new) in cases {
        let expected = TREE.replacen(old, new, 1);
        assert_eq!(rewrite_tree(pattern, operations), Ok(expected), "{operations}");
    }
}

#[test]
fn coindex_uses_the_next_free_index() {
    let script = "NP=n $ (VP=v !< NP)\n\ninsert (NP (-NONE- *T*=t)) >-1 v\ncoindex n t";
    let actual =
        rewrite_text(Language::Tregex, Format::Brackets, script, &TREE.replace("S", "S-3"));
    let expected = "(S-3 (NP-4 (D the) (N dog)) (VP (V ran) (NP (-NONE- *T*-4))))\n";
    assert_eq!(actual.unwrap(), expected);
}

#[test]
fn rules_run_in_order_and_keep_untouched_bytes() {
    let script = "\u{feff}% first\r\nNP=n % comment\r\n  < D\r\n\r\n% more\r\n\r\nrelabel n \\%X\r\n\r\n\
                  /X/=x\r\n\r\nrelabel x DP";
    let text = "( (S\r\n    (NP  (D the)\t(N dog))\r\n  (V ran) ) )";
    let actual = rewrite_text(Language::Tregex, Format::Brackets, script, text);
    assert_eq!(actual.unwrap(), text.replace("NP", "DP"));
}

#[test]
fn script_edits_a_derivation() {
    let text = "the art shift\ndog n shift reduce np\nran v shift reduce snt\n";
    let script = "snt < v=v\n\ncreateSubtree vp v\nrelabel v verb";
    let actual = rewrite_text(Language::Tregex, Format::Wca, script, text).unwrap();
    assert!(actual.contains("ran verb shift") && actual.contains(" vp"), "{actual}");
}

#[test]
fn looping_rule_is_named() {
    let operations = [
        "relabel n NP",
        "insert (A big) >1 n",
        "insert n >1 n",
        "adjoinF (X @) n",
        "relabel n /$/P/",
        "relabel n /./={n}/",
    ];
    for operations in operations {
        let error = rewrite_tree("/^NP/=n", operations).unwrap_err();
        assert_eq!(error.kind, RewriteErrorKind::Loop, "{operations}");
        assert_eq!(error.rule.unwrap().name, "/^NP/=n");
    }
}

#[test]
fn invalid_result_refuses_only_the_sentence() {
    let cases = [
        ("V=v", "delete v", "has no children"),
        ("S=s", "excise s s", "not a tree"),
        ("N=n", "excise n n", "`dog` is not alone"),
        ("S=s < NP=n", "move s >1 n", "inside the moved node"),
        ("NP=n ?< A=a", "delete a", "does not bind `a`"),
        ("D=d : V=v", "createSubtree X d v", "not siblings"),
        ("NP=n", "insert (A big) >9 n", "too few children"),
    ];
    for (pattern, operations, expected) in cases {
        let error = rewrite_tree(pattern, operations).unwrap_err();
        assert!(!error.is_fatal() && error.to_string().contains(expected), "{operations}: {error}");
    }
}

#[test]
fn word_changes_need_the_option() {
    let options = RewriteOptions::default();
    let rewrite =
        |script| rewrite_with_options(Language::Tregex, Format::Brackets, script, TREE, &options);
    for script in ["D=d\n\ndelete d", "dog=w\n\nrelabel w cat", "NP=n <1 D=d\n\nmove d >-1 n"] {
        assert_eq!(rewrite(script), Err(RewriteErrorKind::WordChange.into()), "{script}");
    }
    assert!(rewrite("VP=v !< NP\n\ninsert (NP (-NONE- *)) >-1 v").is_ok());
}

#[test]
fn script_errors_have_their_source_ranges() {
    let cases = [
        ("", "", "no rule"),
        ("NP=n\nrelabel n X", "NP=n\nrelabel n X", "blank line"),
        ("/(.)/#1\\%v=n\n\nremove n", "remove", "unknown operation"),
        ("NP=n\n\ndelete m", "m", "no node is named"),
        ("NP=n\n\nrelabel n A B", "B", "the end of the operation"),
        ("NP=n\n\nrelabel n /N/$2/", "/N/$2/", "no group 2"),
        ("NP=n\n\nmove n < n", "<", "`$+`"),
        ("NP=n\n\nadjoin (A (B b)) n", "(A (B b))", "one foot"),
        ("NP=n\n\ninsert (A a", "", "`)`"),
    ];
    assert_script_errors(Language::Tregex, &cases);
}

#[test]
fn copied_and_relabelled_leaves_keep_their_escapes() {
    let text = "(S (L -LRB-) (N 1\\/2) (R -RRB-))\n";
    let cases = [
        ("S=s <, L=l <- R\n\ninsert l >-1 s", "-RRB-)", "-RRB-) (L -LRB-)"),
        ("S=s < N=n <- R\n\ninsert n >-1 s", "-RRB-)", r"-RRB-) (N 1\/2)"),
        ("/^1/=w\n\nrelabel w /1/7/", r"1\/2", r"7\/2"),
    ];
    for (script, old, new) in cases {
        let actual = rewrite_text(Language::Tregex, Format::Brackets, script, text).unwrap();
        assert_eq!(actual, text.replace(old, new), "{script}");
    }
}

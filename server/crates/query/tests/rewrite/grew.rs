//! Grew's commands, strategies and refusals.

use treewright_query::{Language, RewriteError, RewriteErrorKind};
use treewright_syntax::Format;

use crate::fixture::{assert_script_errors, rewrite_text};

/// A sentence whose cells are separated by spaces.
const SENTENCE: &str = "\
1 big big ADJ _ Degree=Pos 2 amod 2:amod _
2 dogs dog NOUN _ Number=Plur 3 nsubj:pass 3:nsubj:pass Gloss=d
3 ran run VERB _ _ 0 root 0:root Gloss=r
";

fn run_script(script: &str) -> Result<String, RewriteError> {
    let text = rewrite_text(Language::Grew, Format::Conllu, script, &SENTENCE.replace(' ', "\t"))?;
    Ok(text.replace('\t', " "))
}

/// Applies `commands` once, with `A`, `N` and `V` bound to the words and `e` to the subject's arc.
fn run_commands(commands: &str) -> Result<String, RewriteError> {
    run_script(&format!(
        "rule r {{ pattern {{ e: V -> N; N -> A; N [form=/(?<stem>.*)(s)/] }}
                   commands {{ {commands} }} }}
         strat main {{ r }}"
    ))
}

#[test]
fn each_command_has_its_documented_result() {
    let cases = [
        ("V.Number = N.Number", "VERB _ _", "VERB _ Number=Plur"),
        ("V.Number__psor = Sing", "VERB _ _", "VERB _ Number[psor]=Sing"),
        ("V.Checked = yes", "Gloss=r", "Checked=yes|Gloss=r"),
        (r#"V.lemma = N.form[1:-1] + "-" + V.form[-2:] + V.form[:1]"#, "run", "og-anr"),
        ("V.lemma = N.form.2 + $stem", "run", "sdog"),
        ("del_feat N.Number; del_feat N.Case", "Number=Plur", "_"),
        ("del_feat e.2", "nsubj:pass", "nsubj"),
        ("e.label = obl:agent", "nsubj:pass", "obl:agent"),
        ("V.Low = -1; V.Mid = 1.5", "Gloss=r", "Gloss=r|Low=-1|Mid=1.5"),
        ("e.1 = csubj", "nsubj", "csubj"),
        ("add_edge V -[obj]-> N; del_edge e", "nsubj:pass", "obj"),
        ("add_edge V -[1=obl, 2=e.2]-> N; del_edge e", "nsubj", "obl"),
        (
            "del_edge N -[amod]-> A; add_edge f: V -> A; f.label = e.1",
            "2 amod 2:amod",
            "3 nsubj 3:nsubj",
        ),
        ("add_edge V -[E:dep]-> A", "2:amod", "2:amod|3:dep"),
        (r#"append_feats "+" N =[Gloss]=> V"#, "Gloss=r", "Gloss=r+d"),
        (r#"prepend_feats N =[re"G.*"]=> V"#, "Gloss=r", "Gloss=dr"),
        (
            "add_node P :> V; P.form = x; add_edge V -[dep]-> P",
            "=r\n",
            "=r\n4 x _ _ _ _ 3 dep 3:dep _\n",
        ),
    ];
    for (commands, old, new) in cases {
        assert_eq!(run_commands(commands), Ok(SENTENCE.replace(old, new)), "{commands}");
    }
}

#[test]
fn deleting_a_node_renumbers_rows_and_updates_the_text() {
    let script =
        "rule r { pattern { N [upos=NOUN]; V -> N } commands { shift N ==> V; del_node N } }";
    let text = format!("# text = big dogs ran\n{}", SENTENCE.replace(' ', "\t"));
    let actual = rewrite_text(Language::Grew, Format::Conllu, script, &text).unwrap();
    let expected = "# text = big ran\n1 big big ADJ _ Degree=Pos 2 amod 2:amod _\n\
                    2 ran run VERB _ _ 0 root 0:root Gloss=r\n";
    assert_eq!(actual.replace('\t', " "), expected);
}

#[test]
fn deleting_a_word_keeps_its_neighbours_apart() {
    let script = "rule r { pattern { N [upos=PUNCT] } commands { del_node N } }";
    let rows =
        "1 Yes _ X _ _ 0 root _ SpaceAfter=No\n2 , _ PUNCT _ _ 1 dep _ _\n3 go _ X _ _ 1 dep _ _\n";
    let text = format!("# text = Yes, go\n{}", rows.replace(' ', "\t"));
    let actual = rewrite_text(Language::Grew, Format::Conllu, script, &text).unwrap();
    let expected = "# text = Yes go\n1 Yes _ X _ _ 0 root _ _\n2 go _ X _ _ 1 dep _ _\n";
    assert_eq!(actual.replace('\t', " "), expected);
}

#[test]
fn joining_or_splitting_words_keeps_the_text() {
    let whole = "# text = (ab)\n1 ( _ X _ _ 0 root _ SpaceAfter=No\n2 ab _ X _ _ 1 dep _ SpaceAfter=No\n3 ) _ X _ _ 1 dep _ _\n";
    let whole = whole.replace(' ', "\t").replace("#\ttext\t=\t", "# text = ");
    let run_rule = |rule: &str, text: &str| {
        rewrite_text(Language::Grew, Format::Conllu, &format!("rule r {{ {rule} }}"), text).unwrap()
    };
    let split = "pattern { X [form=ab] } commands { add_node N :> X; X.form = a; N.form = b; add_edge X -[dep]-> N }";
    let parts = run_rule(split, &whole);
    assert!(parts.starts_with("# text = (ab)\n") && parts.lines().count() == 5, "{parts}");
    let join =
        "pattern { X [form=a]; X -> N } commands { X.form = ab; append_feats N ==> X; del_node N }";
    assert_eq!(run_rule(join, &parts), whole);
}

#[test]
fn a_new_subtype_keeps_the_case_marker_unless_it_implies_one() {
    let text = "1\ta\t_\tX\t_\t_\t0\troot\t0:root\t_\n2\tb\t_\tX\t_\t_\t1\tobl\t1:obl:by\t_\n";
    for (subtype, expected) in [("arg", "1:obl:arg:by\t"), ("agent", "1:obl:agent\t")] {
        let script =
            format!("rule r {{ pattern {{ e: X -[obl]-> Y }} commands {{ e.2 = {subtype} }} }}");
        let actual = rewrite_text(Language::Grew, Format::Conllu, &script, text).unwrap();
        assert!(actual.contains(expected), "{actual}");
    }
}

#[test]
fn assigning_the_text_form_changes_the_multiword_token() {
    let script = r#"rule r { pattern { N [textform="dont"] } commands { N.textform = "don't" } }"#;
    let rows = "1-2 dont _ _ _ _ _ _ _ _\n1 do _ X _ _ 0 root _ _\n2 not _ X _ _ 1 dep _ _\n";
    let text = format!("# text = dont\n{}", rows.replace(' ', "\t"));
    let actual = rewrite_text(Language::Grew, Format::Conllu, script, &text).unwrap();
    assert_eq!(actual, text.replace("dont", "don't"));
}

#[test]
fn shift_moves_the_selected_arcs_to_nodes_outside_the_pattern() {
    let run_shift = |filter| {
        run_script(&format!(
            "rule r {{ pattern {{ e: V -[1=nsubj]-> N }}
               commands {{ shift_in V ==> N; shift_out N {filter} V; del_edge e; add_edge N -[acl]-> V }} }}"
        ))
    };
    let swapped = SENTENCE
        .replace("0 root 0:root", "2 acl 2:acl")
        .replace("3 nsubj:pass 3:nsubj:pass", "0 root 0:root");
    assert_eq!(run_shift("=[^amod]=>").unwrap(), swapped);
    assert_eq!(run_shift("==>").unwrap(), swapped.replace("2 amod 2:amod", "3 amod 3:amod"));
}

#[test]
fn strategies_select_their_first_result() {
    let declarations = "
        rule mark { pattern { X [lemma, !xpos] } commands { X.xpos = M } }
        rule verb { pattern { X [upos=VERB, xpos=M] } commands { X.xpos = V } }
        rule ineffective { pattern { X [lemma] } commands { del_feat X.Case } }
        package p { rule noun { pattern { X [upos=NOUN, !xpos] } commands { X.xpos = N } }
                    strat both { Seq(noun, mark) } }";
    let cases = [
        ("mark", "M__"),
        ("verb", "___"),
        ("Onf(mark)", "MMM"),
        ("Iter(Alt(verb, mark))", "MMV"),
        ("Seq(mark, verb)", "__V"),
        ("Seq(Pick(mark), verb)", "___"),
        ("Seq(Pick(mark), Try(verb))", "M__"),
        ("Seq(Iter(Alt(mark, p)), verb)", "MMV"),
        ("Onf(Seq(Try(p), Onf(ineffective)))", "_N_"),
        ("If(mark, p.both, Empty)", "MN_"),
        ("If(verb, mark, p)", "_N_"),
    ];
    for (strategy, expected) in cases {
        let text = run_script(&format!("{declarations} strat main {{ {strategy} }}")).unwrap();
        let actual: String = text.lines().filter_map(|row| row.split(' ').nth(4)).collect();
        assert_eq!(actual, expected, "{strategy}");
    }
}

#[test]
fn looping_rule_is_named() {
    for commands in
        ["X.upos = NOUN", "X.lemma = X.lemma + s", "X.lemma = X.lemma + X.lemma", "add_node Y"]
    {
        for strategy in ["Onf(r)", "Iter(r)", "Seq(r, main)"] {
            let rule =
                format!("rule r {{ pattern {{ X [upos=NOUN] }} commands {{ {commands} }} }}");
            let error = run_script(&format!("{rule} strat main {{ {strategy} }}")).unwrap_err();
            assert_eq!(error.kind, RewriteErrorKind::Loop, "{commands} in {strategy}");
            assert_eq!(error.rule.unwrap().name, "r");
        }
    }
}

#[test]
fn invalid_result_refuses_only_the_sentence() {
    let cases = [
        ("del_edge e", "`dogs` has no head"),
        ("add_edge V -[dep]-> A", "`big` has two heads"),
        ("del_edge e; add_edge A -[dep]-> N", "cycle"),
        ("V.Case = N.Case", "`N.Case` has no value"),
        (r#"V.upos = "A B""#, "not a valid UPOS"),
        ("del_node A; A.lemma = x", "deleted `A`"),
    ];
    for (commands, expected) in cases {
        let error = run_commands(commands).unwrap_err();
        assert!(!error.is_fatal() && error.to_string().contains(expected), "{commands}: {error}");
    }
}

#[test]
fn script_errors_have_their_source_ranges() {
    let cases = [
        ("", "", "strat main"),
        ("strat main { Onf(r) }", "r", "no rule"),
        ("strat main { Try() }", "Try", "one strategy"),
        ("strat s { Empty } strat s { Empty }", "s", "declared twice"),
        ("rule r { pattern { X [] } commands { Y.a = b } }", "Y", "no node named"),
        ("rule r { pattern { X [] } commands { X.a = $b } }", "$b", "group `b`"),
        ("rule r { pattern { X [] } commands { add_node X } }", "X", "already in use"),
        ("rule r { pattern { X [] } commands { unorder X } }", "unorder", "not supported"),
    ];
    assert_script_errors(Language::Grew, &cases);
}

#[test]
fn assignment_to_the_anchor_node_has_no_effect() {
    let actual = run_script("rule r { pattern { X [!xpos] } commands { X.xpos = X.upos } }");
    let expected = ["ADJ", "NOUN", "VERB"].iter().fold(SENTENCE.to_owned(), |text, class| {
        text.replace(&format!("{class} _"), &format!("{class} {class}"))
    });
    assert_eq!(actual.unwrap(), expected);
}

#[test]
fn edge_label_with_a_subtype_needs_no_quotes() {
    let script =
        "rule r { pattern { e: V -> N; e.label = nsubj:pass } commands { e.label = obj } }";
    assert_eq!(run_script(script).unwrap(), SENTENCE.replace("nsubj:pass", "obj"));
}

#[test]
fn strategy_that_only_calls_itself_is_reported() {
    let error = run_script("rule r { pattern { X [] } commands { X.a = b } } strat main { main }");
    assert_eq!(error.unwrap_err().kind, RewriteErrorKind::RecursiveStrategy);
}

//! The ranges, severities and messages of `contradiction`, `illegal-action` and `unfinished`.

mod differences;

use insta::assert_snapshot;

use crate::fixture::Fixture;

/// Returns the formatted findings of the fixture `text`.
fn format_findings(text: &str) -> String {
    Fixture::new(text).format_findings()
}

const PP_ATTACHMENTS: &str = "//- a.wca
word:   we   ate fish with forks
class:  pron v   n    p    n
action: shift shift shift reduce vp shift shift reduce pp reduce vp reduce snt

word:   we   ate fish with bones
class:  pron v   n    p    n
action: shift shift shift shift shift reduce pp reduce np reduce vp reduce snt
";

#[test]
fn shift_reduce_conflict_is_one_contradiction() {
    assert_snapshot!(format_findings("//- a.wca
the art shift
old adj shift
man n   shift reduce np reduce np

the art shift
old adj shift reduce np
man n   shift reduce np
"), @r"
    a.wca:3 «shift» error[contradiction]: Here `shift` (1× in this context), but elsewhere `reduce np` (1×), in the window (art adj * n). Compare “[the old] man”. The words are the same, so one side is probably wrong. The counts favour neither side.
      a.wca:6 «reduce np»: The other side has `reduce np`
    a.wca:6 «reduce np» error[contradiction]: Here `reduce np` (1× in this context), but elsewhere `shift` (1×), in the window (art adj * n). Compare “the [old man]”. The words are the same, so one side is probably wrong. The counts favour neither side.
      a.wca:3 «shift»: The other side has `shift`
    ");
}

#[test]
fn contradiction_with_different_words_is_a_warning_that_names_them() {
    assert_snapshot!(format_findings(PP_ATTACHMENTS), @r#"
    a.wca:3 «reduce vp» warning[contradiction]: Here `reduce vp` (1× in this context), but elsewhere `shift` (1×), in the window (pron v n * p n). Compare “we ate [fish with bones]”. Both may be right, since the words differ, “forks” here and “bones” there: a finer class, or window = "words" in treewright.toml, would tell them apart. The counts favour neither side.
      a.wca:7 «shift»: The other side has `shift`
    a.wca:7 «shift» warning[contradiction]: Here `shift` (1× in this context), but elsewhere `reduce vp` (1×), in the window (pron v n * p n). Compare “we [ate fish] with forks”. Both may be right, since the words differ, “bones” here and “forks” there: a finer class, or window = "words" in treewright.toml, would tell them apart. The counts favour neither side.
      a.wca:3 «reduce vp»: The other side has `reduce vp`
    "#);
    assert_eq!(
        format_findings(&format!("{PP_ATTACHMENTS}//- treewright.toml\nwindow = 'words'")),
        ""
    );
}

#[test]
fn only_minority_occurrence_is_reported_and_equal_words_make_it_an_error() {
    assert_snapshot!(format_findings("//- a.wca
a art shift
cat n shift reduce np

the art shift
dog n shift reduce np

the art shift
dog n shift reduce vp
"), @r"
    a.wca:8 «reduce vp» error[contradiction]: Here `reduce vp` (1× in this context), but elsewhere `reduce np` (2×), in the window (art n *). Compare “[the dog]”. The words are the same, so one side is probably wrong. In the whole corpus, a phrase that starts with “the” is vp 1× and np 1×. The counts slightly favour the other side.
      a.wca:5 «reduce np»: The other side has `reduce np`
    ");
}

#[test]
fn implicit_stop_is_reported_on_the_last_action() {
    assert_snapshot!(format_findings("//- a.wca\ngo v shift unary vp\n\ngo v shift unary vp unary s\n"), @r"
    a.wca:1 «unary vp» error[contradiction]: Here the end of the sentence (1× in this context), but elsewhere `unary s` (1×), in the window (vp *). Compare “[go]”. The words are the same, so one side is probably wrong. The counts favour neither side.
      a.wca:3 «unary s»: The other side has `unary s`
    a.wca:3 «unary s» error[contradiction]: Here `unary s` (1× in this context), but elsewhere the end of the sentence (1×), in the window (vp *). Compare “[go]”. The words are the same, so one side is probably wrong. The counts favour neither side.
      a.wca:1 «unary vp»: The other side has the end of the sentence
    ");
}

#[test]
fn class_named_b_differs_from_window_padding() {
    assert_eq!(
        format_findings("//- a.wca\nx n shift unary np\n\nx n shift\ny b shift reduce np\n"),
        ""
    );
}

#[test]
fn words_are_compared_after_unicode_normalization() {
    let report =
        format_findings("//- a.wca\ncaf\u{e9} n shift unary np\n\ncafe\u{301} n shift unary vp\n");
    assert_eq!(report.matches("error[contradiction]").count(), 2);
}

#[test]
fn bracket_contradiction_describes_phrases() {
    assert_snapshot!(format_findings("//- a.mrg
(S (NP-SBJ (D the) (A old) (N man)) (VP (V left)))
(S (NP-SBJ (D the) (NP (A old) (N man))) (VP (V left)))
"), @r"
    a.mrg:1 «NP-SBJ» error[contradiction]: Here NP over “the old man” (1× in this context), but elsewhere NP over “old man” (1×). Compare “the [old man] left”. The words are the same, so one side is probably wrong. The counts favour neither side.
      a.mrg:2 «NP»: The other side has NP over “old man”
    a.mrg:2 «NP» error[contradiction]: Here NP over “old man” (1× in this context), but elsewhere NP over “the old man” (1×). Compare “[the old man] left”. The words are the same, so one side is probably wrong. The counts favour neither side.
      a.mrg:1 «NP-SBJ»: The other side has NP over “the old man”
    ");
}

#[test]
fn conllu_contradiction_describes_heads_and_relations() {
    let build_sentence = |relation| {
        format!("1\tdogs\t_\tN\t_\t_\t2\t{relation}\t_\t_\n2\tbark\t_\tV\t_\t_\t0\troot\t_\t_\n\n")
    };
    assert_snapshot!(format_findings(&format!("//- a.conllu\n{}{}", build_sentence("nsubj").repeat(2), build_sentence("obj"))), @r"
    a.conllu:7 «obj» error[contradiction]: Here “dogs” as obj of “bark” (1× in this context), but elsewhere “dogs” as nsubj of “bark” (2×). Compare “[dogs] bark”. The words are the same, so one side is probably wrong. In the whole corpus, “dogs” is obj of any V 1× and nsubj of any V 2×. The counts favour the other side.
      a.conllu:1 «nsubj»: The other side has “dogs” as nsubj of “bark”
    ");
}

#[test]
fn two_classes_in_the_same_word_window_are_a_contradiction() {
    assert_snapshot!(format_findings("//- a.mrg\n(S (N dogs) (V bark))\n(S (N dogs) (V bark))\n(S (N dogs) (N bark))"), @r"
    a.mrg:3 «N» error[contradiction]: Here the class `N` for “bark” (1× in this context), but elsewhere the class `V` for “bark” (2×). Compare “dogs [bark]”. The words are the same, so one side is probably wrong. In the whole corpus, “bark” is `N` 1× and `V` 2×. The counts favour the other side.
      a.mrg:1 «V»: The other side has the class `V` for “bark”
    ");
}

#[test]
fn illegal_action_message_names_the_violated_precondition() {
    assert_snapshot!(format_findings("//- a.wca
dogs n shift reduce np

dogs n shift shift

dogs n shift
bark v shift reduce @s

dogs n shift
bark v shift left agent
"), @r"
    a.wca:1 «reduce np» error[illegal-action]: `reduce np` needs two items on the stack, but it has one. The stack holds (n).
    a.wca:3 «shift» error[illegal-action]: `shift` needs a word to move, but the input is empty. The stack holds (n).
    a.wca:6 «reduce @s» error[illegal-action]: `reduce @s` would leave a partial phrase as the whole sentence; drop the `@`. The stack holds (n v).
    a.wca:9 «left agent» error[illegal-action]: `left agent` builds dependency structure, but the rest of this corpus has phrase structure. The stack holds (n v).
    ");
}

#[test]
fn unfinished_wca_sentence_names_the_missing_annotation() {
    assert_snapshot!(format_findings("//- a.wca\ndogs n shift\nbark v shift\n\ncats n\nmew v\n\nowls n\nhoot\n\nbees\n"), @r"
    a.wca:2 «shift» information[unfinished]: This sentence is unfinished: the stack holds (n v), with no word left to shift.
    a.wca:4 «cats» information[unfinished]: This sentence is unfinished: it has no actions yet.
    a.wca:8 «hoot» information[unfinished]: This sentence is unfinished: “hoot” has no class yet.
    a.wca:10 «bees» information[unfinished]: This sentence is unfinished: it has no classes yet.
    ");
}

#[test]
fn unfinished_tree_names_the_missing_annotation() {
    assert_snapshot!(format_findings("//- a.mrg\n(S (_ (D the) (N dog)) (V ran))\n(_ (N dogs) (V ran))\n"), @r"
    a.mrg:1 «_» information[unfinished]: This sentence is unfinished: the phrase over “the dog” has no label yet.
    a.mrg:2 «dogs» information[unfinished]: This sentence is unfinished: its root is still `_`.
    ");
    let rows = [("a", "_", "_"), ("b", "0", "_"), ("c", "_", "root")]
        .map(|(form, head, relation)| {
            format!("1\t{form}\t_\tX\t_\t_\t{head}\t{relation}\t_\t_\n\n")
        })
        .concat();
    assert_snapshot!(format_findings(&format!("//- a.conllu\n{rows}")), @r"
    a.conllu:1 «_» information[unfinished]: This sentence is unfinished: “a” has no head and relation yet.
    a.conllu:3 «_» information[unfinished]: This sentence is unfinished: “b” has no relation yet.
    a.conllu:5 «_» information[unfinished]: This sentence is unfinished: “c” has no head yet.
    ");
}

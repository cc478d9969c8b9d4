//! The title and the result of each kind of code action.

use insta::assert_snapshot;
use treewright_ide::CodeActionEffect;
use treewright_ide::CodeActionKind::{QuickFix, Restructure, Rewrite};

use crate::corpora::{BRACKETS_CORPUS, WCA_CORPUS, build_conllu_corpus, format_conllu};
use crate::fixture::{Fixture, mask_percentages};

/// Applies the first action at the cursor of `file` whose title contains `title_pattern`. Returns
/// the title and the edited text. `file` starts with its name, and the model is trained only on
/// `training_corpus`.
fn apply_action(training_corpus: &str, file: &str, title_pattern: &str) -> String {
    let fixture = Fixture::new(&format!("{training_corpus}//- {file}"));
    let model = Fixture::new(training_corpus).train_model();
    let actions = fixture.collect_actions_of(
        &[QuickFix, Rewrite, Restructure],
        fixture.cursor_offset,
        Some(&model),
    );
    let Some(action) = actions.iter().find(|action| action.title.contains(title_pattern)) else {
        panic!("no title contains `{title_pattern}`: {actions:#?}")
    };
    if let CodeActionEffect::SetWindow(window) = action.effect {
        return format!("{}: {window:?}", action.title);
    }
    let edited_text = fixture.apply_action(action, &model).unwrap();
    format!("{}\n{}", mask_percentages(&action.title), edited_text.replace('\t', " "))
}

#[test]
fn plain_text_is_converted_to_sentences() {
    assert_snapshot!(apply_action(WCA_CORPUS, "a.wca\nThe dog ran. A cat sat.\n$0", "into sentences"), @r"
    Turn the text into sentences
    The  _
    dog  _
    ran  _
    .    _

    A    _
    cat  _
    sat  _
    .    _
    ");
}

#[test]
fn punctuation_can_be_omitted_if_the_corpus_has_none() {
    let result =
        apply_action(WCA_CORPUS, "a.wca\nOh, dogs ran. Cats sat!\n$0", "without punctuation");
    assert!(result.ends_with("\nOh    _\ndogs  _\nran   _\n\nCats  _\nsat   _\n"), "{result}");
    let punctuated = Fixture::new("//- a.wca\nGo v\n! mark\n\n//- b.wca\nThe dog ran.\n");
    assert_eq!(punctuated.collect_actions(0, None).len(), 1);
}

#[test]
fn accept_adds_missing_annotation_and_preserves_existing_annotation() {
    assert_snapshot!(apply_action(WCA_CORPUS, "a.wca\n# note\nthe  _\ndog  _$0\nran  v\n", "Accept"), @r"
    Accept the parser's analysis (N%)
    # note
    the  art  shift
    dog  n    shift  reduce np
    ran  v    shift  reduce snt
    ");
    assert_snapshot!(apply_action(BRACKETS_CORPUS, "a.mrg\n( (_ (_ a) (_ cat) (V$0 ran)) (ID x))\n", "Accept"), @r"
    Accept the parser's analysis (N%)
    ( (S (NP-SBJ (D a) (N cat)) (VP (V ran))) (ID x))
    ");
    let file = format!("a.conllu\n{}", format_conllu("the _ 3 _ / dog X _ _ / ran _ _ _"));
    let accepted = apply_action(&build_conllu_corpus(), &file, "Accept");
    assert!(
        accepted.contains("1 the _ DET _ _ 3 ") && accepted.contains("2 dog _ X "),
        "{accepted}"
    );
}

#[test]
fn accept_prefix_leaves_later_words_unannotated() {
    assert_snapshot!(apply_action(WCA_CORPUS, "a.wca\nthe  _\ndog  _$0\nran  _\n", "up to"), @r"
    Accept the parser's analysis up to “dog”
    the  art  shift
    dog  n    shift  reduce np
    ran  _
    ");
    assert_snapshot!(apply_action(BRACKETS_CORPUS, "a.mrg\n(_ (_ a) (_ cat$0) (_ ran))\n", "up to"), @r"
    Accept the parser's analysis up to “cat”
    (_ (NP-SBJ (D a) (N cat)) (_ ran))
    ");
    let file = format!("a.conllu\n{}", format_conllu("the _ _ _ / dog$0 _ _ _ / ran _ _ _"));
    assert_snapshot!(apply_action(&build_conllu_corpus(), &file, "up to"), @r"
    Accept the parser's analysis up to “dog”
    1 the _ DET _ _ 2 det _ _
    2 dog _ NOUN _ _ 3 nsubj _ _
    3 ran _ _ _ _ _ _ _ _
    ");
}

#[test]
fn reparse_preserves_the_annotation_before_the_cursor() {
    let file = "a.wca\nthe art shift\ndog n shift reduce subject$0\nran v shift reduce bad\n";
    let reparsed = apply_action(WCA_CORPUS, file, "Reparse");
    assert!(
        reparsed.contains("reduce subject\n") && !reparsed.contains("reduce bad"),
        "{reparsed}"
    );
    assert_snapshot!(apply_action(BRACKETS_CORPUS, "a.mrg\n(S (NP$0-OBJ-1 (D a) (N cat)) (PP (V ran)))\n", "Reparse"), @r"
    Reparse the rest after “cat” (N%): VP instead of PP over “ran”
    (S (NP-OBJ-1 (D a) (N cat)) (VP (V ran)))
    ");
    let file = format!(
        "a.conllu\n{}",
        format_conllu("the DET 2 amod$0 / dog NOUN 3 obj / ran VERB 0 root")
    );
    assert_snapshot!(apply_action(&build_conllu_corpus(), &file, "Reparse"), @r"
    Reparse the rest after “the” (N%): “dog” as nsubj of “ran” instead of obj
    1 the _ DET _ _ 2 amod _ _
    2 dog _ NOUN _ _ 3 nsubj _ _
    3 ran _ VERB _ _ 0 root _ _
    ");
}

#[test]
fn reparse_does_not_restore_a_deleted_phrase() {
    let file = "a.wca\nthe art shift\ndog n shift$0\nran v shift reduce bad\n";
    let reparsed = apply_action(WCA_CORPUS, file, "Reparse the rest after “dog”");
    let text = reparsed.split_once('\n').unwrap().1;
    assert!(text.contains("dog n shift\n") && !text.contains("bad"), "{reparsed}");
}

#[test]
fn reparse_replaces_an_illegal_action() {
    let file = "a.wca\nthe art shift reduce np$0\ndog n shift\nran v shift\n";
    assert_snapshot!(apply_action(WCA_CORPUS, file, "illegal"), @r"
    Reparse from the illegal action (N%): new actions instead of 3 actions starting at `reduce np`
    the art shift
    dog n shift reduce np
    ran v shift reduce snt
    ");
}

const NOUN_ATTACHMENT: &str = "we pron shift
ate v shift
fish n shift
with p shift
bones n shift reduce pp reduce np reduce vp reduce snt

";
const VERB_ATTACHMENT: &str = "we pron shift
ate v shift
fish n shift reduce$0 vp
with p shift
forks n shift reduce pp reduce vp reduce snt

";

#[test]
fn alternative_title_names_its_difference_from_the_best_parse() {
    let training_corpus = format!(
        "//- trained.wca\n{}{}",
        NOUN_ATTACHMENT.repeat(2),
        VERB_ATTACHMENT.replace("$0", "")
    );
    let file = "a.wca\nwe pron\nate v\nrice n\nwith p\nsticks n\n";
    let [best, alternative] =
        ["Accept", "Choose the tree with"].map(|title| apply_action(&training_corpus, file, title));
    let (title, tree) = alternative.split_once('\n').unwrap();
    assert!(title.contains(" over “") && !best.ends_with(tree), "{best}\n{alternative}");
}

#[test]
fn contradiction_fix_completes_the_derivation() {
    let training_corpus = format!("//- trained.wca\n{}", NOUN_ATTACHMENT.repeat(2));
    assert_snapshot!(apply_action(&training_corpus, &format!("a.wca\n{VERB_ATTACHMENT}"), "other side"), @r"
    Adopt the other side's analysis (`shift`): np over “fish with forks”; no vp over “ate fish”
    we pron shift
    ate v shift
    fish n shift
    with p shift
    forks n shift reduce pp reduce np reduce vp reduce snt
    ");
}

#[test]
fn contradiction_fix_in_brackets_names_phrases_and_preserves_traces() {
    let file = "a.mrg\n(S (NP-SBJ-1 (D the) (N dog)) (VP (V saw) (NP (X$0 (D a) (J big)) (N cat)) (NP (-NONE- *-1))))\n";
    assert_snapshot!(apply_action(BRACKETS_CORPUS, file, "other side"), @r"
    Adopt the other side's analysis: no X over “a big”
    (S (NP-SBJ-1 (D the) (N dog)) (VP (V saw) (NP (D a) (J big) (N cat)) (NP (-NONE- *-1))))
    ");
}

#[test]
fn contradiction_fix_in_conllu_changes_a_head() {
    let file = format!(
        "a.conllu\n{}",
        format_conllu("the DET 3$0 det / dog NOUN 3 nsubj / ran VERB 0 root")
    );
    assert_snapshot!(apply_action(&build_conllu_corpus(), &file, "other side"), @r"
    Adopt the other side's analysis: “the” as det of “dog” instead of det of “ran”
    1 the _ DET _ _ 2 det _ _
    2 dog _ NOUN _ _ 3 nsubj _ _
    3 ran _ VERB _ _ 0 root _ _
    ");
}

#[test]
fn contradiction_fix_changes_a_class() {
    assert_snapshot!(apply_action(WCA_CORPUS, "a.wca\nthe art shift\ndog v$0 shift reduce np\nran v shift reduce snt\n", "class"), @r"
    Adopt the other side's analysis: the class `n` instead of `v` for “dog”
    the art shift
    dog n   shift reduce np
    ran v shift reduce snt
    ");
}

#[test]
fn corpus_wide_fix_changes_all_minority_occurrences() {
    let training_corpus =
        format!("{WCA_CORPUS}\na art shift\ncat n shift reduce np\nsat v shift reduce snt\n");
    let file = "a.wca\na art shift\nman n shift reduce$0 vp\nsat v shift reduce snt\n\nword: the cow ate\nclass: art n v\naction: shift shift reduce pp shift reduce snt\n";
    assert_snapshot!(apply_action(&training_corpus, file, "in all"), @r"
    Adopt it in all 2 occurrences that differ: np instead of pp; np instead of vp
    a art shift
    man n shift reduce np
    sat v shift reduce snt

    word: the cow ate
    class: art n v
    action: shift shift reduce np shift reduce snt
    ");
}

#[test]
fn only_windows_that_distinguish_the_occurrences_are_proposed() {
    let training_corpus = format!("//- trained.wca\n{NOUN_ATTACHMENT}");
    assert_snapshot!(apply_action(&training_corpus, &format!("a.wca\n{VERB_ATTACHMENT}"), "window"), @r"Switch to the `words` window in treewright.toml: Words");

    let narrow_corpus = "//- treewright.toml\ninput-width = 1\n//- trained.wca\na x shift\nb y shift reduce p\nc z shift\nd u shift reduce q reduce s\n";
    let file = "a.wca\na x shift\nb y shift reduce$0 r\nc z shift\nd w shift reduce q reduce s\n";
    assert_snapshot!(apply_action(narrow_corpus, file, "Widen"), @r"Widen the window to 5 stack items and 2 input classes in treewright.toml: Classes { stack: 5, input: 2 }");

    let same_words = Fixture::new(&format!(
        "{training_corpus}//- a.wca\n{}",
        VERB_ATTACHMENT.replace("forks", "bones")
    ));
    let actions = same_words.collect_actions(same_words.cursor_offset, None);
    assert!(
        !actions.is_empty()
            && actions
                .iter()
                .all(|action| !matches!(action.effect, CodeActionEffect::SetWindow(_)))
    );
}

#[test]
fn phrase_with_a_placeholder_label_keeps_its_token_range() {
    let file = "a.mrg\n(S (_ (D a$0) (J big) (N cat)) (_ (_ ran)))\n";
    assert_snapshot!(apply_action(BRACKETS_CORPUS, file, "Accept the parser"), @r"
    Accept the parser's analysis (N%)
    (S (NP-SBJ (D a) (J big) (N cat)) (VP (V ran)))
    ");
    let classes = apply_action(BRACKETS_CORPUS, file, "classes only");
    assert!(classes.ends_with("(S (_ (D a) (J big) (N cat)) (_ (V ran)))\n"), "{classes}");
    let accepted = apply_action(
        BRACKETS_CORPUS,
        "a.mrg\n(_ (D a$0) (_ (N cat) (V ran)))\n",
        "Accept the parser",
    );
    assert!(accepted.contains("(N cat) (V ran))") && !accepted.contains('_'), "{accepted}");
}

#[test]
fn accept_preserves_a_head_or_relation_without_the_other() {
    let file =
        format!("a.conllu\n{}", format_conllu("the$0 DET _ nummod / dog NOUN _ root / ran _ 1 _"));
    for title in ["Accept the parser", "up to"] {
        let accepted = apply_action(&build_conllu_corpus(), &file, title);
        assert!(
            [" 2 nummod ", "NOUN _ _ 0 root", " _ _ 1 "]
                .iter()
                .all(|fields| accepted.contains(fields)),
            "{accepted}"
        );
    }
}

#[test]
fn no_action_removes_a_coindexed_phrase() {
    let count_accept_actions = |label: &str| {
        let tree = format!("(S (NP-SBJ (D a$0) ({label} (N cat))) (VP (V ran) (-NONE- *-1)))\n");
        let fixture = Fixture::new(&format!("{BRACKETS_CORPUS}//- a.mrg\n{tree}"));
        let actions = fixture.collect_actions(
            fixture.cursor_offset,
            Some(&Fixture::new(BRACKETS_CORPUS).train_model()),
        );
        actions.iter().filter(|action| action.title.starts_with("Accept")).count()
    };
    assert_eq!(["NX", "NX-1"].map(count_accept_actions), [1, 0]);
}

#[test]
fn word_with_only_a_non_root_relation_never_becomes_the_root() {
    let file =
        format!("a.conllu\n{}", format_conllu("the$0 DET _ _ / dog NOUN _ _ / ran VERB _ acl"));
    let accepted = apply_action(&build_conllu_corpus(), &file, "Accept the parser");
    assert!(accepted.contains(" acl ") && !accepted.contains("0 acl"), "{accepted}");
}

#[test]
fn function_tags_and_indices_are_preserved_when_a_label_or_class_changes() {
    let file = "a.mrg\n(S (_-TMP-1 (D a$0) (N cat)) (VP (_ ran) (-NONE- *-1)))\n";
    assert!(apply_action(BRACKETS_CORPUS, file, "Accept the parser").contains("(NP-TMP-1 (D a)"));
    assert!(apply_action(BRACKETS_CORPUS, file, "classes only").contains("(_-TMP-1 (D a)"));
    let file = "a.mrg\n(S (NP-SBJ (D a) (V-1$0 cat)) (VP (V ran) (-NONE- *-1)))\n";
    assert!(apply_action(BRACKETS_CORPUS, file, "Adopt").contains("(N-1 cat)"));
}

#[test]
fn prose_with_action_keywords_is_converted() {
    let file = "a.wca\nThe robbers left town.\nShe was right.$0\n";
    assert_snapshot!(apply_action(WCA_CORPUS, file, "into sentences"), @r"
    Turn the text into sentences
    The      _
    robbers  _
    left     _
    town     _
    .        _

    She    _
    was    _
    right  _
    .      _
    ");
}

#[test]
fn any_unreadable_block_can_be_converted() {
    assert_snapshot!(apply_action(WCA_CORPUS, "a.wca\nthey both$0 left\n", "as plain text"), @r"
    Treat the unreadable text as plain text, and turn it into sentences
    they  _
    both  _
    left  _
    ");
}

#[test]
fn tree_operations_are_offered_at_the_cursor() {
    let apply = |tree, title| apply_action(BRACKETS_CORPUS, &format!("b.mrg\n{tree}"), title);
    let results = [
        apply("(S (N$0P (D the) (N dog)) (V ran))", "Unwrap"),
        apply("(S (XP (D the)) (N$0 dog) (V ran))", "Reattach"),
        apply("(S (N$0 dog) (V ran))", "Wrap"),
        apply("(S (N sheep$0dog) (V ran))", "Split the word"),
        apply("(S (N sheep$0) (N dog) (V ran))", "Merge the words"),
    ];
    assert_snapshot!(results.join("\n"), @r"
    Unwrap: no NP over “the dog”
    (S (D the) (N dog) (V ran))
    Reattach: XP over “the dog” instead of XP over “the”
    (S (XP (D the) (N dog)) (V ran))
    Wrap: VP-SBJ over “dog”
    (S (VP-SBJ (N dog)) (V ran))
    Split the word: the word “dog”; the form `sheep` instead of `sheepdog` for “sheepdog”
    (S (N sheep) (_ dog) (V ran))
    Merge the words: no word “dog”; the form `sheepdog` instead of `sheep` for “sheep”
    (S (N sheepdog) (V ran))
    ");
}

#[test]
fn alternative_trees_are_distinct_and_in_descending_order() {
    let fixture = Fixture::new(&format!("{WCA_CORPUS}//- b.wca\n$0word: the dog saw a cat\n"));
    let actions = fixture.collect_actions(fixture.cursor_offset, Some(&fixture.train_model()));
    let parse_title = |title: &str| {
        let (description, rest) = title.strip_prefix("Choose the tree")?.rsplit_once(" (")?;
        Some((
            description.to_owned(),
            rest.split_once('%')?.0.trim_start_matches('<').parse().ok()?,
        ))
    };
    let mut alternatives: Vec<(String, u32)> =
        actions.iter().filter_map(|action| parse_title(&action.title)).collect();
    assert!(alternatives.len() > 1, "{actions:#?}");
    assert!(alternatives.is_sorted_by(|left, right| left.1 >= right.1), "{alternatives:?}");
    alternatives.sort();
    assert!(alternatives.windows(2).all(|pair| pair[0].0 != pair[1].0), "{alternatives:?}");
}

#[test]
fn tie_has_no_corpus_wide_fix() {
    let other_side =
        WCA_CORPUS.replace("trained", "a").replace("np", "vp").replacen("vp", "$0vp", 1);
    let fixture = Fixture::new(&format!("{WCA_CORPUS}{other_side}"));
    let actions = fixture.collect_actions(fixture.cursor_offset, None);
    let count_titles =
        |prefix| actions.iter().filter(|action| action.title.starts_with(prefix)).count();
    assert_eq!([count_titles("Adopt the other"), count_titles("Adopt it in")], [1, 0]);
}

#[test]
fn function_tag_of_the_other_side_is_adopted() {
    let file = "b.mrg\n(S (NP-OBJ$0 (D a) (N cat)) (VP (V ran)))\n";
    assert_snapshot!(apply_action(BRACKETS_CORPUS, file, "Adopt the other"), @r"
    Adopt the other side's analysis: NP-SBJ instead of NP-OBJ over “a cat”
    (S (NP-SBJ (D a) (N cat)) (VP (V ran)))
    ");
}

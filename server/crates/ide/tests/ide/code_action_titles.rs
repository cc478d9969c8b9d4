//! A code action's title names all that its edit removes or changes, and the edit keeps the rest.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use treewright_base::{Symbol, TextEdit};
use treewright_ide::{CodeActionEffect, compute_completions};
use treewright_parser::TrainingSettings;
use treewright_syntax::{Annotation, PhraseNode};
use treewright_transition::Task;

use crate::corpora::{BRACKETS_CORPUS, build_conllu_corpus, format_conllu};
use crate::fixture::{Fixture, mask_percentages};

/// Returns the title and the resulting text of each action at the cursor of `file` whose title
/// contains `title_pattern`. The model is trained only on `training_corpus`.
fn apply_matching_actions(
    training_corpus: &str,
    file: &str,
    title_pattern: &str,
) -> Vec<(String, String)> {
    let fixture = Fixture::new(&format!("{training_corpus}//- {file}"));
    let model = Fixture::new(training_corpus).train_model();
    let mut results = Vec::new();
    for action in fixture.collect_actions(fixture.cursor_offset, Some(&model)) {
        if action.title.contains(title_pattern)
            && let Some(edited_text) = fixture.apply_action(&action, &model)
        {
            results.push((mask_percentages(&action.title), edited_text));
        }
    }
    results
}

/// Returns the title and the result of each action that accepts the best parse of `tree`.
fn accept_tree(tree: &str) -> Vec<(String, String)> {
    apply_matching_actions(
        BRACKETS_CORPUS,
        &format!("a.mrg\n{tree}"),
        "Accept the parser's analysis (",
    )
}

/// Returns the sentence `rows`, in the syntax of [`format_conllu`], with its best parse accepted.
fn accept_rows(training_corpus: &str, rows: &str) -> String {
    let file = format!("a.conllu\n{}", format_conllu(rows));
    let (_, text) =
        apply_matching_actions(training_corpus, &file, "Accept the parser's analysis (").remove(0);
    text
}

#[test]
fn title_names_removals_together_with_other_changes() {
    let (title, text) = accept_tree("(S (NP-SBJ (D a) (NX (N cat))) (PP-TMP (V ran)))").remove(0);
    assert_eq!(
        title,
        "Accept the parser's analysis (N%): VP-TMP instead of PP-TMP over “ran”; no NX over “cat”"
    );
    assert_eq!(text, "(S (NP-SBJ (D a) (N cat)) (VP-TMP (V ran)))");
}

#[test]
fn resized_phrase_keeps_its_function_tags() {
    let (title, text) = accept_tree("(S (D a) (NP-TMP (N cat)) (VP (V ran)))").remove(0);
    assert!(title.ends_with(": NP-TMP over “a cat” instead of NP-TMP over “cat”"), "{title}");
    assert_eq!(text, "(S (NP-TMP (D a) (N cat)) (VP (V ran)))");
}

#[test]
fn title_names_removed_unlabelled_brackets() {
    let (title, _) = accept_tree("(S (D a) ( (N cat) (VP (V ran))))").remove(0);
    assert!(title.ends_with("; no unlabelled brackets over “cat ran”"), "{title}");
}

#[test]
fn phrase_that_contains_a_trace_is_not_removed() {
    assert_eq!(accept_tree("(S (NP-SBJ (D a) (IP (NP (-NONE- *)) (N cat))) (VP (V ran)))"), []);
    assert_eq!(accept_tree("(S (NP-SBJ (D a) (N cat)) (VP (V ran)) (-NONE- *))"), []);
    let count_actions = |prefix: &str, suffix: &str| {
        accept_tree(&format!("(S (NP-SBJ {prefix}(D a) (N cat) (V ran){suffix}))")).len()
    };
    assert_eq!([count_actions("(-NONE- *) ", ""), count_actions("", " (-NONE- *)")], [1, 0]);
}

#[test]
fn title_names_a_trace_whose_parent_changes() {
    let (title, _) = accept_tree("(S (D a) (-NONE- *) (N cat) (VP (V ran)))").remove(0);
    assert!(title.ends_with(": NP-SBJ over “a cat”; (-NONE- *) in NP-SBJ instead of S"), "{title}");
}

#[test]
fn corpus_wide_fix_makes_only_the_changes_in_its_title() {
    let format_trees =
        |label: &str, count| format!("(S ({label} (D a) (N cat)) (VP (V ran)))\n").repeat(count);
    let training_corpus = format!("//- trained.mrg\n{}", format_trees("NP", 60));
    let file = [format_trees("PP$0", 1), format_trees("PP", 40), format_trees("QP", 1)].concat();
    let (title, text) =
        apply_matching_actions(&training_corpus, &format!("a.mrg\n{file}"), "Adopt it in")
            .remove(0);
    assert_eq!(title, "Adopt it in up to 42 occurrences that differ: NP instead of PP");
    assert_eq!(text, format_trees("NP", 41) + &format_trees("QP", 1));
}

#[test]
fn accept_writes_the_root_relation_of_the_corpus() {
    for relation in ["root", "ROOT", "PRED"] {
        let training_corpus = build_conllu_corpus().replace("root", relation);
        let expected =
            format_conllu(&format!("the DET 2 det / dog NOUN 3 nsubj / ran VERB 0 {relation}"));
        for rows in [
            "the DET _ _ / dog NOUN _ _ / ran VERB _ _",
            "the DET _ _ / dog NOUN _ _ / ran VERB 0 _",
            &format!("the DET _ _ / dog NOUN _ _ / ran VERB _ {relation}"),
            &format!("the DET 2 det / dog NOUN 0 {relation} / ran$0 VERB 2 acl"),
        ] {
            assert_eq!(accept_rows(&training_corpus, rows), expected);
        }
        let file = format_conllu("the DET _ _ / dog NOUN _ _ / ran VERB 0 $0");
        let fixture = Fixture::new(&format!("{training_corpus}//- a.conllu\n{file}"));
        let completions = compute_completions(fixture.context(), fixture.cursor_offset, None);
        assert_eq!(completions.unwrap().items[0].text, relation);
    }
}

#[test]
fn accept_preserves_every_typed_relation() {
    for relations in [
        ["det", "nsubj", "ROOT"],
        ["det", "nsubj", "acl"],
        ["ROOT", "nsubj", "ROOT"],
        ["de\u{301}t", "nsubj", "root"],
    ] {
        let [first, second, third] = relations;
        let rows = format!("the DET _ {first} / dog NOUN _ {second} / ran VERB _ {third}");
        let accepted = accept_rows(&build_conllu_corpus(), &rows);
        let columns = accepted.lines().filter_map(|row| row.split('\t').nth(7));
        assert_eq!(columns.collect::<Vec<_>>(), relations);
    }
}

#[test]
fn no_tree_is_proposed_for_untagged_words_without_a_tagger() {
    let fixture = Fixture::new(&format!("{BRACKETS_CORPUS}//- a.mrg\n(_ (_ a) (_ cat) (_ ran))\n"));
    let settings = TrainingSettings { tasks: &[Task::Action], ..TrainingSettings::default() };
    assert_eq!(fixture.collect_actions(0, Some(&fixture.train_with_settings(settings))), []);
}

/// Appends a random phrase over `words`, taking each decision from `choices`.
fn write_phrase(text: &mut String, words: &[usize], choices: &mut impl Iterator<Item = usize>) {
    let mut choose_index = |count: usize| choices.next().map_or(0, |choice| choice % count);
    let label = ["NP", "VP", "IP"][choose_index(3)];
    let tags = ["", "-SBJ", "-TMP"][choose_index(3)];
    let index = if choose_index(10) == 1 { "-1" } else { "" };
    let trace_position = choose_index(12).wrapping_sub(1);
    let (left, right) = words.split_at(choose_index(words.len()));
    let is_nested = [choose_index(3) > 0, choose_index(3) > 0];
    write!(text, " ({label}{tags}{index}").unwrap();
    for (position, part) in [left, right].into_iter().enumerate() {
        if position == trace_position {
            text.push_str(" (-NONE- *)");
        }
        if is_nested[position] && !part.is_empty() {
            write_phrase(text, part, choices);
        } else {
            for word in part {
                write!(text, " (C{} w{word})", word % 2).unwrap();
            }
        }
    }
    text.push(')');
}

fn get_phrases(fixture: &Fixture, block_index: usize) -> Vec<PhraseNode> {
    match &fixture.context().file.document.blocks()[block_index]
        .sentence
        .as_ref()
        .unwrap()
        .annotation
    {
        Annotation::Phrases { phrases, .. } => phrases.to_vec(),
        _ => panic!("expected a bracketed sentence"),
    }
}

/// Returns the phrases of `phrases` that `subtracted` lacks, counting duplicates.
fn subtract_phrases(phrases: &[PhraseNode], subtracted: &[PhraseNode]) -> Vec<PhraseNode> {
    let mut remaining = phrases.to_vec();
    for target in subtracted {
        if let Some(index) = remaining.iter().position(|written| written.phrase == target.phrase) {
            remaining.remove(index);
        }
    }
    remaining
}

/// Returns the number before `kind` in `title`, or 0 if there is none.
fn parse_count(title: &str, kind: &str) -> usize {
    let Some((prefix, _)) = title.split_once(&format!(" {kind}")) else { return 0 };
    prefix.rsplit(' ').next().unwrap().parse().unwrap()
}

/// Asserts that `title` names or counts each phrase that differs between `old` and `new`, and that function
/// tags and anchored phrases are preserved.
fn assert_title_is_complete(title: &str, old: &[PhraseNode], new: &[PhraseNode]) {
    let (removed, added) = (subtract_phrases(old, new), subtract_phrases(new, old));
    let changes: Vec<&str> = title.split("; ").collect();
    let mut unnamed_counts = [0, 0];
    let sides = [&removed, &added].into_iter().enumerate();
    for (side, phrase) in
        sides.flat_map(|(side, list)| list.iter().map(move |at| (side, at.phrase)))
    {
        let label = format!("{}{}", phrase.label, phrase.tags);
        let forms: Vec<String> = phrase.words.to_range().map(|word| format!("w{word}")).collect();
        let range = format!("over “{}”", forms.join(" "));
        let is_named = |change: &&str| {
            change.split([' ', ',']).any(|word| word == label) && change.contains(&range)
        };
        unnamed_counts[side] += usize::from(!changes.iter().any(is_named));
    }
    let edited_count = parse_count(title, "changed label") + parse_count(title, "resized phrase");
    assert!(unnamed_counts[0] <= edited_count + parse_count(title, "removed phrase"), "{title}");
    assert!(unnamed_counts[1] <= edited_count + parse_count(title, "new phrase"), "{title}");
    // Only the fix of a contradiction in function tags changes them, and it changes nothing else.
    let strip_tags = |node: &PhraseNode| (node.phrase.words, node.phrase.label);
    if title.starts_with("Adopt the other side")
        && old.iter().map(strip_tags).eq(new.iter().map(strip_tags))
    {
        return;
    }
    for old in &removed {
        let is_retagged = |new: &PhraseNode| {
            (new.phrase.words, new.phrase.label) == (old.phrase.words, old.phrase.label)
        };
        assert!(!added.iter().any(is_retagged), "function tags changed: {title}");
        let tags = old.phrase.tags;
        let keeps_tags = tags == Symbol::BLANK || added.iter().any(|new| new.phrase.tags == tags);
        let is_removed = title.contains(&format!("no {}{tags}", old.phrase.label))
            || parse_count(title, "removed phrase") > 0;
        assert!(keeps_tags || is_removed, "function tags {tags} are lost: {title}");
        // A phrase with a trace or an index may be relabelled or resized, but not removed.
        let has_survivor = |new: &PhraseNode| {
            let (old_words, new_words) = (old.phrase.words, new.phrase.words);
            old_words.start == new_words.start || old_words.end == new_words.end
        };
        assert!(!old.is_anchored || new.iter().any(has_survivor), "{title}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 25, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_title_names_or_counts_each_phrase_that_differs(
        trees in prop::collection::vec((2..7_usize, prop::collection::vec(0..360_usize, 60)), 8),
    ) {
        let mut text = String::new();
        for (word_count, choices) in trees {
            let mut tree = String::new();
            write_phrase(&mut tree, &Vec::from_iter(0..word_count), &mut choices.into_iter());
            writeln!(text, "{}", tree.trim_start()).unwrap();
        }
        let load_corpus = |text: &str| Fixture::new(&format!("//- a.mrg\n{text}"));
        let before = load_corpus(&text);
        let model = before.train_model();
        for (cursor, _) in text.match_indices("P") {
            let block_index = before.context().file.document.block_index_at(cursor).unwrap();
            for action in before.collect_actions(cursor, Some(&model)) {
                let CodeActionEffect::EditFile(edits) = &action.effect else { continue };
                if action.title.starts_with("Change to `") {
                    continue;
                }
                let edited = TextEdit::apply_all(edits, &text);
                let [old, new] = [&before, &load_corpus(&edited)].map(|fixture| get_phrases(fixture, block_index));
                assert_title_is_complete(&action.title, &old, &new);
                for marker in ["-1", "(-NONE- *)"] {
                    prop_assert_eq!(edited.matches(marker).count(), text.matches(marker).count());
                }
            }
        }
    }
}

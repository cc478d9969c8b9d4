//! Property tests of the findings of random corpora.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use treewright_base::{CancellationToken, Code, Severity};
use treewright_parser::{ParseRequest, Trainer, TrainingSettings};
use treewright_transition::Task;
use treewright_workspace::SentenceContext;

use crate::fixture::Fixture;

const NARROW_WINDOW_SETTINGS: &str = "//- treewright.toml\nstack-width = 2\ninput-width = 2\n";

/// One line of a `.wca` sentence. The class of `word` is its first letter.
#[derive(Clone, Debug)]
struct Row {
    word: &'static str,
    actions: Vec<&'static str>,
}

/// A zero-based line and column.
type Position = (usize, usize);

/// The labels of the top stack items, and the classes of the next input words.
type ReferenceWindow = (Vec<&'static str>, Vec<&'static str>);

/// One step of the reference implementation.
struct ReferenceOccurrence {
    action: &'static str,
    /// The words of each stack item in the window, and the words in its input.
    lexical_context: (Vec<Vec<&'static str>>, Vec<&'static str>),
    position: Position,
}

/// Generates finished sentences over so few symbols that equal windows are frequent.
fn generate_sentence() -> impl Strategy<Value = Vec<Row>> {
    let word = select(&["a1", "a2", "b1"][..]);
    let action = select(&["reduce x", "reduce y", "unary x", ""][..]);
    prop::collection::vec((word, action), 1..5).prop_map(|samples| {
        let mut stack_depth = 0;
        let mut rows = Vec::new();
        for (word, action) in samples {
            stack_depth += 1;
            let mut actions = vec!["shift"];
            if action.starts_with("unary") {
                actions.push(action);
            } else if action.starts_with("reduce") && stack_depth > 1 {
                actions.push(action);
                stack_depth -= 1;
            }
            rows.push(Row { word, actions });
        }
        rows.last_mut().unwrap().actions.extend(vec!["reduce x"; stack_depth - 1]);
        rows
    })
}

fn generate_sentences(max_count: usize) -> impl Strategy<Value = Vec<Vec<Row>>> {
    prop::collection::vec(generate_sentence(), 0..max_count)
}

fn format_sentences(sentences: &[Vec<Row>]) -> String {
    let format_row =
        |row: &Row| format!("{} {} {}\n", row.word, &row.word[..1], row.actions.join(" "));
    sentences.iter().map(|rows| rows.iter().map(format_row).collect::<String>() + "\n").collect()
}

/// Returns the actions of `rows`, which start at `first_line`, including the implicit `stop`.
fn list_steps(rows: &[Row], first_line: usize) -> Vec<(&'static str, Position)> {
    let mut steps = Vec::new();
    for (line, row) in (first_line..).zip(rows) {
        let mut column = "a1 a ".len();
        for &action in &row.actions {
            steps.push((action, (line, column)));
            column += action.len() + 1;
        }
    }
    let &(_, last_position) = steps.last().unwrap();
    steps.push(("stop", last_position));
    steps
}

/// Groups the steps of `sentences` by their window under `NARROW_WINDOW_SETTINGS`.
fn index_reference_windows(
    sentences: &[Vec<Row>],
) -> HashMap<ReferenceWindow, Vec<ReferenceOccurrence>> {
    let mut windows = HashMap::<_, Vec<_>>::new();
    let mut first_line = 0;
    for rows in sentences {
        let mut input: Vec<&str> = rows.iter().map(|row| row.word).collect();
        let mut stack = Vec::<(&str, Vec<&str>)>::new();
        for (action, position) in list_steps(rows, first_line) {
            let (labels, stack_words) = stack.iter().rev().take(2).cloned().unzip();
            let input_words: Vec<&str> = input.iter().copied().take(2).collect();
            let classes = input_words.iter().map(|word| &word[..1]).collect();
            let lexical_context = (stack_words, input_words);
            let occurrence = ReferenceOccurrence { action, lexical_context, position };
            windows.entry((labels, classes)).or_default().push(occurrence);
            if let Some((keyword, label)) = action.split_once(' ') {
                let child_count = if keyword == "reduce" { 2 } else { 1 };
                let children = stack.split_off(stack.len() - child_count);
                stack.push((label, children.into_iter().flat_map(|(_, words)| words).collect()));
            } else if action == "shift" {
                let word = input.remove(0);
                stack.push((&word[..1], vec![word]));
            }
        }
        first_line += rows.len() + 1;
    }
    windows
}

/// Returns the number of contradictory windows in `sentences`, and the position and severity of each
/// reported action, computed directly from the definitions in the manual.
fn compute_reference_contradictions(
    sentences: &[Vec<Row>],
) -> (usize, BTreeSet<(Position, Severity)>) {
    let mut windows = index_reference_windows(sentences);
    windows.retain(|_, occurrences| {
        occurrences.iter().any(|occurrence| occurrence.action != occurrences[0].action)
    });
    let mut findings = BTreeSet::new();
    for occurrences in windows.values() {
        let count_action =
            |action| occurrences.iter().filter(|occurrence| occurrence.action == action).count();
        for occurrence in occurrences {
            let mut conflicting =
                occurrences.iter().filter(|other| other.action != occurrence.action);
            let count = count_action(occurrence.action);
            if conflicting.clone().any(|other| count_action(other.action) >= count) {
                let is_error =
                    conflicting.any(|other| other.lexical_context == occurrence.lexical_context);
                let severity = if is_error { Severity::Error } else { Severity::Warning };
                findings.insert((occurrence.position, severity));
            }
        }
    }
    (windows.len(), findings)
}

/// Generates the inserted text of an edit. The last alternative can change the transition system.
fn generate_inserted_text() -> impl Strategy<Value = String> {
    prop_oneof![
        generate_sentence().prop_map(|rows| format!("\n\n{}", format_sentences(&[rows]))),
        select(&["", "\n", " shift", "y", "# "][..]).prop_map(String::from),
        Just("\n\na a shift\nb b shift left r\n\n".repeat(9)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn contradictions_equal_the_reference_implementation(sentences in generate_sentences(25)) {
        let text = format_sentences(&sentences);
        let fixture = Fixture::new(&format!("{NARROW_WINDOW_SETTINGS}//- a.wca\n{text}"));
        let context = fixture.get_context("a.wca");
        let rope = context.file.document.rope();
        let mut actual = BTreeSet::new();
        for finding in context.collect_findings() {
            if finding.code == Code::CONTRADICTION {
                let offset = finding.range.start as usize;
                let line = rope.byte_to_line(offset);
                actual.insert(((line, offset - rope.line_to_byte(line)), finding.severity));
            }
        }
        let window_count = context.corpus.get_rule_counts(Task::Action).contradictions;
        prop_assert_eq!((window_count, actual), compute_reference_contradictions(&sentences));
    }

    #[test]
    fn incremental_findings_equal_those_of_a_fresh_load(
        files in [generate_sentences(8), generate_sentences(8)],
        edits in prop::collection::vec(
            (0..2_usize, any::<Index>(), 0..30_usize, generate_inserted_text()),
            1..12,
        ),
    ) {
        let mut texts = files.map(|sentences| format_sentences(&sentences));
        let load_fixture = |[first, second]: &[String; 2]| {
            Fixture::new(&format!("{NARROW_WINDOW_SETTINGS}//- 0.wca\n{first}//- 1.wca\n{second}"))
        };
        let mut edited = load_fixture(&texts);
        for (file_index, start, length, new_text) in edits {
            let start = start.index(texts[file_index].len() + 1);
            let bytes = start..texts[file_index].len().min(start + length);
            texts[file_index].replace_range(bytes.clone(), &new_text);
            edited.edit_file(&format!("{file_index}.wca"), bytes, &new_text);
            let expected = load_fixture(&texts);
            prop_assert_eq!(edited.format_findings(), expected.format_findings());
            prop_assert_eq!(
                edited.corpus().get_rule_counts(Task::Action),
                expected.corpus().get_rule_counts(Task::Action)
            );
        }
    }

    #[test]
    fn training_reaches_the_ceiling_and_reproduces_sentences_without_findings(
        saves in prop::collection::vec((generate_sentences(8), 0..3_usize), 1..4),
    ) {
        let mut fixture = Fixture::new(&format!("{NARROW_WINDOW_SETTINGS}//- a.wca\n"));
        let config = fixture.corpus().config();
        let mut trainer =
            Trainer::new(config, None, TrainingSettings::default(), &CancellationToken::default());
        for (added_sentences, removed_count) in saves {
            let end = fixture.get_context("a.wca").file.document.get_block_offset(removed_count);
            fixture.edit_file("a.wca", 0..end, &format_sentences(&added_sentences));
            let context = fixture.get_context("a.wca");
            trainer.set_blocks(context.corpus.collect_blocks()).unwrap();
            let progress = trainer.train(|_, _| {}).unwrap();
            let counts = context.corpus.get_rule_counts(Task::Action);
            prop_assert_eq!(progress.counts, counts);
            prop_assert_eq!((progress.correct_count, progress.epsilon), (counts.reachable, Some(0.05)));
            let model = trainer.model();
            let findings = context.collect_findings();
            for sentence in SentenceContext::iter_file(context.corpus, context.file) {
                let range = sentence.sentence.range.offset_by(sentence.offset());
                if findings.iter().all(|finding| !range.contains_range(finding.range)) {
                    let parse = model.parse(&ParseRequest::new(sentence.words())).unwrap();
                    prop_assert_eq!(parse.tree, sentence.build_tree());
                }
            }
        }
    }
}

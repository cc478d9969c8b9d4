//! Compares Grew with a matcher that tests every assignment of nodes.

use fastrand::Rng;
use treewright_query::QueryOptions;
use treewright_syntax::Format;

use crate::fixture::{choose, collect_matches, read_document};

/// The pattern has the first three names, and its `with` or `without` item adds the last.
const NAMES: [&str; 4] = ["X", "Y", "Z$", "W"];

/// Each clause, with `1` and `2` in place of its names.
const CLAUSES: [&str; 11] = [
    "1 [upos=A]",
    "1 [upos<>A]",
    "1 -> 2",
    "1 -[a]-> 2",
    "1 -[^a]-> 2",
    "1 -[b]-> *",
    "1 ->> 2",
    "1 < 2",
    "1 << 2",
    "1.upos = 2.upos",
    "length(1,2) > 3",
];

/// The class, head and relation of each node. The anchor has none.
type Sentence = Vec<Option<(&'static str, usize, &'static str)>>;

/// An entry of `CLAUSES` with the indices of its names.
type Clause = (&'static str, usize, usize);

fn is_satisfied(
    sentence: &Sentence,
    (clause, first, second): Clause,
    assignment: &[usize],
) -> bool {
    let (left, right) = (assignment[first], assignment[second]);
    let get_class = |node: usize| Some(sentence[node]?.0);
    let get_head = |node: &usize| Some(sentence[*node]?.1);
    let get_relation =
        |node: usize| sentence[node].filter(|word| word.1 == left).map(|word| word.2);
    match clause {
        "1 [upos=A]" => get_class(left) == Some("A"),
        "1 [upos<>A]" => get_class(left) == Some("B"),
        "1 -> 2" => get_relation(right).is_some(),
        "1 -[a]-> 2" => get_relation(right) == Some("a"),
        "1 -[^a]-> 2" => get_relation(right) == Some("b"),
        "1 -[b]-> *" => (0..sentence.len()).any(|node| get_relation(node) == Some("b")),
        "1 ->> 2" => std::iter::successors(get_head(&right), get_head)
            .take(sentence.len())
            .any(|node| node == left),
        "1 < 2" => left + 1 == right,
        "1 << 2" => left < right,
        "1.upos = 2.upos" => get_class(left).is_some() && get_class(left) == get_class(right),
        _ => left.abs_diff(right) > 3,
    }
}

/// Returns random clauses over the first `name_count` names, and their text.
fn generate_clauses(random: &mut Rng, name_count: usize) -> (Vec<Clause>, String) {
    let clauses: Vec<Clause> = (0..random.usize(1..4))
        .map(|_| (choose(random, &CLAUSES), random.usize(..name_count), random.usize(..name_count)))
        .collect();
    let format_clause = |&(clause, first, second): &Clause| {
        clause.replace('1', NAMES[first]).replace('2', NAMES[second])
    };
    let text = Vec::from_iter(clauses.iter().map(format_clause)).join("; ");
    (clauses, text)
}

#[test]
fn counts_equal_those_of_the_naive_matcher() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1500 {
        let node_count = random.usize(3..8);
        // The heads may form a cycle.
        let mut generate_word = || {
            (
                choose(&mut random, &["A", "B"]),
                random.usize(..node_count),
                choose(&mut random, &["a", "b"]),
            )
        };
        let sentence: Sentence =
            (0..node_count).map(|node| (node > 0).then(&mut generate_word)).collect();
        let rows: String = (sentence.iter().flatten().zip(1..))
            .map(|((class, head, relation), id)| {
                format!("{id}\tw\t_\t{class}\t_\t_\t{head}\t{relation}\t_\t_\n")
            })
            .collect();
        let (pattern, pattern_text) = generate_clauses(&mut random, 3);
        let (filter, filter_text) = generate_clauses(&mut random, 4);
        let keyword = choose(&mut random, &["with", "without"]);
        let request = format!(
            "pattern {{ X []; Y []; Z$ []; {pattern_text} }} {keyword} {{ W []; {filter_text} }}"
        );

        let satisfies_all = |clauses: &[Clause], assignment: &[usize]| {
            clauses.iter().all(|&clause| is_satisfied(&sentence, clause, assignment))
        };
        let assignments = (0..node_count.pow(3))
            .map(|index| [0, 1, 2].map(|digit| index / node_count.pow(digit) % node_count));
        let expected = assignments.filter(|&[x, y, z]| {
            let has_extension =
                (0..node_count).any(|w| w != x && w != y && satisfies_all(&filter, &[x, y, z, w]));
            x != y && satisfies_all(&pattern, &[x, y, z]) && has_extension == (keyword == "with")
        });
        let actual = collect_matches(
            &request,
            &QueryOptions::default(),
            &read_document(Format::Conllu, &rows),
        );
        assert_eq!(actual.len(), expected.count(), "{request} in\n{rows}");
    }
}

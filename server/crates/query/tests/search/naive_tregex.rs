//! Compares Tregex with a matcher that tests the definition of each relation on all pairs of nodes.

use fastrand::Rng;
use treewright_query::QueryOptions;
use treewright_syntax::Format;

use crate::fixture::{choose, collect_matches, read_document};

const OPERATORS: [&str; 28] = [
    "<", ">", "<<", ">>", "<,", ">,", "<-", ">-", "<2", ">2", "<:", ">:", "<<,", ">>,", "<<-",
    ">>-", "$", "$+", "$-", "$++", "$--", ".", ",", "..", ",,", "==", "<=", "<<<",
];

/// A node, identified by the child index at each level from the root.
struct Node {
    path: Vec<usize>,
    label: &'static str,
    /// The range of the words below the node.
    span: (usize, usize),
}

/// A pattern as text, with its number of assignments at each node.
struct Pattern {
    text: String,
    counts: Vec<usize>,
}

/// Appends a random subtree at `path` to `nodes`, and returns its text.
fn generate_tree(random: &mut Rng, path: &[usize], nodes: &mut Vec<Node>) -> String {
    let count_words = |nodes: &[Node]| nodes.iter().filter(|node| node.label == "w").count();
    let (start, label) = (count_words(nodes), choose(random, &["A", "B", "A-X"]));
    let children = if path.len() == 3 || !path.is_empty() && random.bool() {
        nodes.push(Node { path: [path, &[0]].concat(), label: "w", span: (start, start + 1) });
        vec!["w".to_owned()]
    } else {
        (0..random.usize(1..4))
            .map(|index| generate_tree(random, &[path, &[index]].concat(), nodes))
            .collect()
    };
    nodes.push(Node { path: path.to_vec(), label, span: (start, count_words(nodes)) });
    format!("({label} {})", children.join(" "))
}

fn is_related(left: &Node, operator: &str, right: &Node) -> bool {
    let descent = right.path.strip_prefix(&left.path[..]).unwrap_or_default();
    let sibling_offset = match (left.path.split_last(), right.path.split_last()) {
        (Some((&from, left)), Some((&to, right))) if left == right => to as isize - from as isize,
        _ => 0,
    };
    match operator {
        "<" => descent.len() == 1,
        "<<" => !descent.is_empty(),
        "<," => descent == [0],
        "<2" => descent == [1],
        "<-" => descent.len() == 1 && left.span.1 == right.span.1,
        "<:" => descent.len() == 1 && left.span == right.span,
        "<<," => !descent.is_empty() && left.span.0 == right.span.0,
        "<<-" => !descent.is_empty() && left.span.1 == right.span.1,
        "<<<" => !descent.is_empty() && right.label == "w",
        "<=" => descent.len() == 1 || left.path == right.path,
        "==" => left.path == right.path,
        "$" => sibling_offset != 0,
        "$+" => sibling_offset == 1,
        "$-" => sibling_offset == -1,
        "$++" => sibling_offset > 0,
        "$--" => sibling_offset < 0,
        "." => left.span.1 == right.span.0,
        ".." => left.span.1 <= right.span.0,
        "," | ",," => is_related(right, &operator.replace(',', "."), left),
        _ => is_related(right, &operator.replace('>', "<"), left),
    }
}

fn generate_node(random: &mut Rng, nodes: &[Node], depth: usize) -> Pattern {
    let (description, labels): (_, &[&str]) = choose(
        random,
        &[
            ("A", &["A"][..]),
            ("@A", &["A", "A-X"]),
            ("B|w", &["B", "w"]),
            ("!@A", &["B", "w"]),
            ("/X/", &["A-X"]),
            ("__", &["A", "B", "A-X", "w"]),
        ],
    );
    let mut counts =
        Vec::from_iter(nodes.iter().map(|node| usize::from(labels.contains(&node.label))));
    if depth == 0 {
        return Pattern { text: description.into(), counts };
    }
    let relations = generate_relations(random, nodes, depth - 1);
    counts.iter_mut().zip(relations.counts).for_each(|(count, factor)| *count *= factor);
    Pattern { text: format!("({description} {})", relations.text), counts }
}

fn generate_relations(random: &mut Rng, nodes: &[Node], depth: usize) -> Pattern {
    let connective = if depth == 0 { "" } else { choose(random, &["", "", "&", "|", "!", "?"]) };
    if connective.is_empty() {
        let (operator, target) = (choose(random, &OPERATORS), generate_node(random, nodes, depth));
        let count_related = |left| {
            let related = nodes
                .iter()
                .zip(&target.counts)
                .filter(|(right, _)| is_related(left, operator, right));
            related.map(|(_, count)| count).sum()
        };
        return Pattern {
            text: format!("{operator} {}", target.text),
            counts: nodes.iter().map(count_related).collect(),
        };
    }
    let [first, second] = [(); 2].map(|()| generate_relations(random, nodes, depth - 1));
    let counts =
        first.counts.iter().zip(&second.counts).map(|(&first, &second)| match connective {
            "&" => first * second,
            "|" => first + second,
            "!" => usize::from(first == 0),
            _ => 1,
        });
    let text = match connective {
        "&" | "|" => format!("[{} {connective} {}]", first.text, second.text),
        _ => format!("{connective}[{}]", first.text),
    };
    Pattern { text, counts: counts.collect() }
}

#[test]
fn counts_equal_those_of_the_naive_matcher() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1500 {
        let mut nodes = Vec::new();
        let tree = generate_tree(&mut random, &[], &mut nodes);
        let depth = random.usize(1..4);
        let Pattern { text, counts } = generate_node(&mut random, &nodes, depth);
        let document = read_document(Format::Brackets, &tree);
        let actual = [false, true].map(|all_matches| {
            collect_matches(
                &text,
                &QueryOptions { all_matches, ..QueryOptions::default() },
                &document,
            )
            .len()
        });
        let expected = [counts.iter().filter(|&&count| count > 0).count(), counts.iter().sum()];
        assert_eq!(actual, expected, "{text} in {tree}");
    }
}

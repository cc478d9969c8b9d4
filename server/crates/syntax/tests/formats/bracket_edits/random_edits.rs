//! Generates random edits of every kind that brackets support.

use fastrand::Rng;
use treewright_syntax::AttributeKind::{
    Category, Class, Form, FunctionTag, GapIndex, Index, Label, LeafText, Lemma,
};
use treewright_syntax::{AnnotationTree, AttributeKey, ChildPosition, NodeId, NodeKind, TreeEdit};

const FORMS: [&str; 8] = ["x", "a-b", "(", "0", "*T*", "a b", "\\", "é"];

/// Returns an edit of `tree` that writes no explicit index. It may be invalid.
pub fn generate_edit(tree: &AnnotationTree<'_>, random: &mut Rng) -> TreeEdit {
    let choose_node = |nodes: &[NodeId], random: &mut Rng| {
        random.choice(nodes).copied().unwrap_or(NodeId::SENTENCE)
    };
    let choose_text =
        |texts: &[&str], random: &mut Rng| texts[random.usize(..texts.len())].to_owned();
    let select_nodes = |predicate: &dyn Fn(NodeId) -> bool| {
        tree.nodes().iter().copied().filter(|&node| predicate(node)).collect::<Vec<_>>()
    };
    let phrases = select_nodes(&|node| tree.get_kind(node) == NodeKind::Phrase);
    let indexed_nodes = select_nodes(&|node| tree.get_value(node, Index).is_some());
    let prefers_index = !indexed_nodes.is_empty() && random.usize(..3) == 0;
    let node = choose_node(if prefers_index { &indexed_nodes } else { &tree.nodes()[1..] }, random);
    let (phrase, word) = (choose_node(&phrases, random), choose_node(tree.words(), random));
    let parent = tree.get_parent(node).unwrap_or(node);
    let sibling = choose_node(tree.get_children(parent), random);
    let position = random
        .choice(tree.get_children(phrase))
        .filter(|_| random.bool())
        .map_or(ChildPosition::Last, |&child| ChildPosition::Before(child));
    let (label, form) = (choose_text(&["NP", "PP-TMP", "X"], random), choose_text(&FORMS, random));
    let set_attribute = |node, key, value| TreeEdit::SetAttribute { node, key, value };
    let insert_node = |kind, attributes| TreeEdit::InsertNode {
        parent: Some(phrase),
        position,
        kind,
        attributes,
    };
    match random.usize(..21) {
        0 => set_attribute(node, Label.into(), label),
        1 => set_attribute(phrase, Category.into(), "QP".into()),
        2 => set_attribute(phrase, AttributeKey::new(FunctionTag, "LOC"), "LOC".into()),
        3 => set_attribute(word, Class.into(), choose_text(&["N", "C", "-LRB-"], random)),
        4 => set_attribute(word, if random.bool() { Form } else { Lemma }.into(), form),
        5 => set_attribute(node, LeafText.into(), choose_text(&["x-y", "*pro*"], random)),
        6 => TreeEdit::RemoveAttribute {
            node,
            key: [Index, GapIndex, Class, Lemma][random.usize(..4)].into(),
        },
        7 => TreeEdit::Reattach { node, parent: phrase, position },
        8 => TreeEdit::Reattach { node, parent: sibling, position: ChildPosition::WordOrder },
        9 => TreeEdit::Reattach {
            node,
            parent: tree.get_parent(parent).unwrap_or(parent),
            position: ChildPosition::WordOrder,
        },
        10 => TreeEdit::Wrap { first: node, last: sibling, label },
        11 => TreeEdit::Unwrap { node: if prefers_index { node } else { phrase } },
        12 => insert_node(NodeKind::Word, vec![(Form.into(), form), (Class.into(), "N".into())]),
        13 => insert_node(
            NodeKind::EmptyElement,
            vec![(Form.into(), "*T*".into()), (Label.into(), label)],
        ),
        14 => insert_node(
            NodeKind::Metadata,
            vec![(Form.into(), form), (Label.into(), "CODE".into())],
        ),
        15 => TreeEdit::DeleteNode { node },
        16 => {
            let traces = select_nodes(&|node| tree.get_kind(node) == NodeKind::EmptyElement);
            TreeEdit::Coindex { node: random.choice(traces).unwrap_or(node), antecedent: phrase }
        }
        17 => TreeEdit::SplitWord { node: word, forms: vec![form, choose_text(&FORMS, random)] },
        18 => TreeEdit::MergeWords {
            first: word,
            last: tree.words().get(tree.get_tokens(word).end as usize).copied().unwrap_or(word),
        },
        19 => TreeEdit::SplitSentence { node: word },
        _ => TreeEdit::MergeWithNextSentence,
    }
}

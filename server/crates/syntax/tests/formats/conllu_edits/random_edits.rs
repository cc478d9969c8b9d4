//! The laws of editing, checked on seeded random edits.

use std::collections::BTreeSet;
use std::{env, fs};

use fastrand::Rng;
use treewright_base::TextEdit;
use treewright_syntax::AttributeKind::{Feature, Form, Lemma, Metadata, Misc, Relation, Upos};
use treewright_syntax::TreeEdit::*;
use treewright_syntax::{
    AnnotationTree, AttributeKey, ChildPosition, Document, EditMode, Format, NodeId, NodeKind,
    ReachableNodes, TreeEdit,
};

use crate::assertions::{format_errors, read_document};
use crate::treebanks::read_corpus_files;

const CORPUS: &str = "# sent_id = a
# text = We can't go, you  can.
1\tWe\twe\tPRON\t_\tCase=Nom\t4\tnsubj\t4:nsubj\tCxnElt=4:A,7:B
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\tcan\tAUX\t_\t_\t4\taux\t4:aux\t_
3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t4:advmod\t_
4\tgo\tgo\tVERB\t_\t_\t0\troot\t0:root\tSpaceAfter=No
5\t,\t,\tPUNCT\t_\t_\t7\tpunct\t7.1:punct\t_
6\tyou\tyou\tPRON\t_\t_\t7\tnsubj\t7.1:nsubj\t_
7\tcan\tcan\tAUX\t_\t_\t4\tconj\t7.1:aux\tSpaceAfter=No
7.1\tgo\tgo\tVERB\t_\t_\t_\t_\t4:conj:and\tCopyOf=4
8\t.\t.\tPUNCT\t_\t_\t4\tpunct\t4:punct\t_

# sent_id = b
# text = dogs that bark
1\tdogs\tdog\tNOUN\t_\t_\t0\troot\t0:root|3:nsubj\t_
2\tthat\tthat\tPRON\t_\t_\t3\tnsubj\t1:ref\t_
3\tbark\tbark\tVERB\t_\t_\t1\tacl:relcl\t1:acl:relcl\t_
";

/// Returns an edit of any kind. It is one that an annotator could make, or one that is refused.
fn generate_edit(tree: &AnnotationTree<'_>, random: &mut Rng) -> Option<TreeEdit> {
    let index = random.usize(..tree.words().len());
    let (node, head) = (tree.words()[index], *random.choice(tree.words())?);
    let last = tree.words().get(index + random.usize(1..3)).copied();
    let choose_node = |random: &mut Rng, kind| {
        let nodes = tree.nodes().iter().copied().filter(|&node| tree.get_kind(node) == kind);
        random.choice(nodes.collect::<Vec<_>>())
    };
    let set_value = |node, kind, name: &str, value: &str| SetAttribute {
        node,
        key: AttributeKey::new(kind, name),
        value: value.into(),
    };
    let insert_node = |kind, next| InsertNode {
        parent: Some(head),
        position: next,
        kind,
        attributes: vec![(Form.into(), "new".into()), (Upos.into(), "NOUN".into())],
    };
    let position = last.map_or(ChildPosition::Last, |_| ChildPosition::Before(node));
    let has_graph = tree.has_enhanced_graph();
    Some(match random.usize(..22) {
        0 => set_value(node, Form, "", "é"),
        1 => set_value(node, Feature, "Gender", "Fem"),
        2 => set_value(node, Misc, "Gloss", "a b"),
        3 => set_value(NodeId::SENTENCE, Metadata, "note", "checked"),
        4 if tree.get_parent(node) != Some(NodeId::SENTENCE) => {
            set_value(node, Relation, "", random.choice(["obj", "nmod", "advcl"])?)
        }
        5 => RemoveAttribute { node, key: Lemma.into() },
        6 => RemoveAttribute { node, key: AttributeKey::new(Misc, "SpaceAfter") },
        7 => RenameAttribute {
            node,
            key: AttributeKey::new(Feature, "Case"),
            new_name: "Role".into(),
        },
        8 => Reattach { node, parent: head, position },
        9 => Reattach { node, parent: NodeId::SENTENCE, position },
        10 => insert_node(NodeKind::Word, position),
        11 if has_graph => insert_node(NodeKind::EmptyElement, position),
        12 => DeleteNode { node },
        13 => DeleteNode { node: choose_node(random, NodeKind::EmptyElement)? },
        14 if has_graph => AddEnhancedArc { node, head, relation: "nsubj:xsubj".into() },
        15 => {
            let arc = tree.iter_enhanced_arcs().find(|arc| {
                let is_mirror = |other| {
                    tree.get_basic_arc(arc.target)
                        .is_some_and(|basic| basic.is_compatible_with(other))
                };
                arc.label == "nsubj:xsubj"
                    && !is_mirror(*arc)
                    && tree.iter_enhanced_arcs().any(is_mirror)
            })?;
            RemoveEnhancedArc { node: arc.target, head: arc.source, relation: arc.label.into() }
        }
        16 => {
            let form = tree.get_value(node, Form)?;
            let halves = form.split_at_checked(form.len() / 2).filter(|_| random.bool());
            SplitWord {
                node,
                forms: <[&str; 2]>::from(halves.unwrap_or(("a", "b"))).map(String::from).into(),
            }
        }
        17 => MergeWords { first: node, last: last? },
        18 => MakeMultiwordToken { first: node, last: last?, form: "token".into() },
        19 => DissolveMultiwordToken { node: choose_node(random, NodeKind::MultiwordToken)? },
        20 => SplitSentence { node },
        21 => MergeWithNextSentence,
        _ => return None,
    })
}

/// Returns the attributes and incoming enhanced arcs of each of `nodes`.
fn describe_nodes(tree: &AnnotationTree<'_>, nodes: &[NodeId]) -> Vec<String> {
    let get_id = |node| tree.get_value(node, treewright_syntax::AttributeKind::RowId);
    let describe_node = |&node: &NodeId| {
        let attributes: Vec<_> = tree
            .iter_attributes(node)
            .map(|attribute| (attribute.to_key(), attribute.value))
            .collect();
        let arcs = tree.iter_enhanced_arcs().filter(|arc| arc.target == node);
        let arcs: BTreeSet<_> = arcs.map(|arc| (get_id(arc.source), arc.label)).collect();
        format!("{attributes:?} {:?} {arcs:?}", tree.get_parent(node).map(get_id))
    };
    nodes.iter().map(describe_node).collect()
}

/// Asserts that `tree` has one root, a connected enhanced graph, and the text of its tokens.
fn assert_consistent(tree: &AnnotationTree<'_>) {
    assert_eq!(tree.get_children(NodeId::SENTENCE).len(), 1, "{}", tree.text());
    let reachable = ReachableNodes::compute(tree);
    let (mut text, mut covered_end) = (String::new(), 0);
    for &node in &tree.nodes()[1..] {
        if tree.get_kind(node) != NodeKind::MultiwordToken {
            let has_arc = tree.iter_enhanced_arcs().any(|arc| arc.target == node);
            assert!(
                reachable.contains(node) && has_arc == tree.has_enhanced_graph(),
                "{}",
                tree.text()
            );
        }
        if tree.get_tokens(node).end > covered_end && !tree.get_tokens(node).is_empty() {
            covered_end = tree.get_tokens(node).end;
            text += tree.get_value(node, Form).unwrap();
            text.extend(tree.find_attribute(node, Misc, "SpaceAfter").is_none().then_some(' '));
        }
    }
    let comment = tree.find_attribute(NodeId::SENTENCE, Metadata, "text").unwrap().value;
    assert!(comment.split_whitespace().eq(text.split_whitespace()), "{}", tree.text());
}

/// Applies `edit_count` random edits to `document` in short sequences, and checks each result.
fn apply_random_edits(document: &mut Document, edit_count: usize, random: &mut Rng) {
    let mut applied_count = 0;
    while applied_count < edit_count {
        let index = random.usize(..document.blocks().len());
        let mut editor = document.create_editor(index, EditMode::Repairing);
        let original = editor.tree().clone();
        let mut edits = Vec::new();
        for _ in 0..random.usize(1..4) {
            let tree = editor.tree();
            if tree.words().is_empty() {
                break;
            }
            // Deleting or merging the words of a cycle leaves a word without a head.
            let is_in_cycle = |&word| tree.iter_ancestors(word).any(|ancestor| ancestor == word);
            let has_cycle = tree.words().iter().any(is_in_cycle);
            let is_allowed = |edit: &TreeEdit| !has_cycle || matches!(edit, Reattach { .. });
            let edit = generate_edit(tree, random).filter(is_allowed);
            edits.extend(edit.filter(|edit| editor.apply_edit(edit).is_ok()));
        }
        let tree = editor.tree().clone();
        let Ok(text_edits) = editor.finish() else { continue };
        let is_merge = edits.last() == Some(&MergeWithNextSentence);
        let old_blocks = &document.blocks()[index..=index + usize::from(is_merge)];
        let old_text: String = old_blocks.iter().map(|block| &*block.text).collect();
        let text = TextEdit::apply_all(&text_edits, &old_text);
        let edited = read_document(Format::Conllu, &text);
        assert_eq!(format_errors(&edited), [""; 0], "{edits:?}\n{text}");
        let trees: Vec<_> =
            edited.blocks().iter().map(|block| edited.build_annotation_tree(block)).collect();
        trees.iter().for_each(assert_consistent);
        if !is_merge {
            let actual: Vec<_> =
                trees.iter().flat_map(|tree| describe_nodes(tree, tree.nodes())).collect();
            assert_eq!(actual, describe_nodes(&tree, tree.nodes()), "{edits:?}\n{old_text}");
            assert_untouched_rows_keep_bytes(&original, &tree, &text);
        }
        applied_count += edits.len();
        let offset = document.get_block_offset(index);
        document.apply_edit(offset..offset + old_text.len(), &text);
    }
}

fn assert_untouched_rows_keep_bytes(
    original: &AnnotationTree<'_>,
    tree: &AnnotationTree<'_>,
    text: &str,
) {
    for &node in &original.nodes()[1..] {
        if tree.get_position(node).is_some()
            && describe_nodes(original, &[node]) == describe_nodes(tree, &[node])
        {
            let row = &original.text()[original.get_range(node).unwrap().to_range()];
            assert!(text.lines().any(|line| line == row), "{row}\n{text}");
        }
    }
}

#[test]
fn edited_text_reads_as_the_edited_tree() {
    let variants = [
        CORPUS.into(),
        CORPUS.trim_end().replace('\n', "\r\n"),
        CORPUS.replace("\twe\t", "\t we \t"),
    ];
    for (seed, text) in (0..150).zip(variants.iter().cycle()) {
        let mut document = read_document(Format::Conllu, text);
        apply_random_edits(&mut document, 12, &mut Rng::with_seed(seed));
        let edited = document.rope().to_string();
        assert_eq!(edited.ends_with('\n'), text.ends_with('\n'));
        assert!(!text.contains('\r') || !edited.replace("\r\n", "").contains('\n'));
    }
}

/// Writes the edited files to the directory `EDITED_TREEBANKS`, if it is set, for other validators.
#[test]
#[ignore = "needs the shared treebanks"]
fn random_edits_keep_treebanks_valid() {
    let edit_file = |path: &str| {
        let mut document = read_document(Format::Conllu, &read_corpus_files(path)[0].1);
        apply_random_edits(&mut document, 5_000, &mut Rng::with_seed(1));
        if let Ok(directory) = env::var("EDITED_TREEBANKS") {
            let output_path = format!("{directory}/{}", path.replace('/', "-"));
            fs::write(output_path, document.rope().to_string()).unwrap();
        }
    };
    std::thread::scope(|scope| {
        for prefix in ["ewt/", "wolof/wo_wtb-ud-"] {
            for split in ["dev", "test"] {
                scope.spawn(move || edit_file(&format!("{prefix}{split}.conllu")));
            }
        }
    });
}

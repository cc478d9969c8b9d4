//! The edits between two trees: their size, and the law that they turn one tree into the other.

use std::fs;
use std::path::Path;

use treewright_base::TextEdit;
use treewright_diff::{CorpusAlignment, diff_trees};
use treewright_syntax::{AnnotationTree, AttributeKind, Document, EditMode, Format, TreeEdit};

use crate::documents::{build_conllu, build_first_tree, describe_differences, read_document};
use crate::generators::{
    Choices, generate_brackets, generate_conllu, generate_wca_dependencies, generate_wca_phrases,
};

/// Asserts that the edits from block `index` of `old` to `new` give `new`, and returns them.
fn assert_diff_gives(old: &Document, index: usize, new: &AnnotationTree<'_>) -> Vec<TreeEdit> {
    let old_text = &old.blocks()[index].text;
    let create_editor = || old.create_editor(index, EditMode::Verbatim);
    let edits = diff_trees(&mut create_editor(), new)
        .unwrap_or_else(|error| panic!("{error}\n{old_text}\n{}", new.text()));
    let text_edits = (create_editor().apply_edits(&edits))
        .unwrap_or_else(|error| panic!("{error}\n{old_text}\n{}\n{edits:?}", new.text()));
    let edited = read_document(old.format(), &TextEdit::apply_all(&text_edits, old_text));
    let edited = build_first_tree(&edited);
    assert!(
        normalize_tree(&edited) == normalize_tree(new),
        "{old_text}\n{}\n{}\n{edits:?}",
        new.text(),
        edited.text()
    );
    assert_eq!(describe_differences(&edited, new), [""; 0], "{}", new.text());
    edits
}

/// Returns the sorted nodes, attributes and arcs of `tree`, with the indices numbered in order of
/// appearance. The result does not depend on any alignment.
fn normalize_tree(tree: &AnnotationTree<'_>) -> Vec<String> {
    let mut indices = Vec::new();
    let mut entries = Vec::new();
    for &node in tree.nodes() {
        let (kind, parent) = (tree.get_kind(node), tree.get_parent(node));
        entries.push(format!("{node:?} {kind:?} {parent:?} {:?}", tree.get_tokens(node)));
        for attribute in tree.iter_attributes(node) {
            let value = match attribute.kind {
                AttributeKind::Label | AttributeKind::LeafText => continue,
                AttributeKind::Index | AttributeKind::GapIndex => {
                    indices.push(attribute.value);
                    format!("{:?}", indices.iter().position(|&index| index == attribute.value))
                }
                _ => attribute.value.into(),
            };
            entries.push(format!("{node:?} {:?} {} {value}", attribute.kind, attribute.name));
        }
    }
    for arc in tree.iter_enhanced_arcs() {
        entries.push(format!("{:?} {:?} {}", arc.target, arc.source, arc.label));
    }
    entries.sort_unstable();
    entries
}

/// Returns the names of the edits from `old` to `new`.
fn collect_edit_names(format: Format, old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| read_document(format, text));
    let edits = assert_diff_gives(&old, 0, &build_first_tree(&new));
    let get_name = |edit| format!("{edit:?}").split(' ').take(1).collect();
    edits.iter().map(get_name).collect()
}

#[test]
fn one_change_of_brackets_is_one_edit() {
    let base = "(S (NP-SBJ-1 (D a) (N bc)) (VP (V d) (NP (-NONE- *-1))) (PP (P e)))";
    for (old_part, new_part, forward, backward) in [
        ("))) (PP (P e)))", ")) (PP (P e))))", "Reattach", "Reattach"),
        ("(V d) (NP (-NONE- *-1))", "(NP (-NONE- *-1)) (V d)", "Reattach", "Reattach"),
        ("NP-SBJ-1", "PP-LOC-1", "SetAttribute", "SetAttribute"),
        ("NP-SBJ-1", "NP-1", "RemoveAttribute", "SetAttribute"),
        ("(D a) (N bc)", "(X (D a) (N bc))", "Wrap", "Unwrap"),
        ("(D a)", "(D a) (A new)", "InsertNode", "DeleteNode"),
        ("(N bc)", "(N b) (_ c)", "SplitWord", "MergeWords"),
    ] {
        let changed = base.replace(old_part, new_part);
        assert_eq!(collect_edit_names(Format::Brackets, base, &changed), [forward], "{changed}");
        assert_eq!(collect_edit_names(Format::Brackets, &changed, base), [backward], "{changed}");
    }
}

#[test]
fn layout_and_renumbered_indices_need_no_edit() {
    let old = "(S (NP-1 (N a)) (NP (-NONE- *-1)))";
    let new = "(S (NP-7 (N a))\n   (NP (-NONE- *-7)))";
    assert_eq!(collect_edit_names(Format::Brackets, old, new), [""; 0]);
}

#[test]
fn mirrored_enhanced_arc_needs_no_edit_of_its_own() {
    let old = build_conllu("1 a 0 root 0:root; 2 b 1 obj 1:obj; 3 c 1 advmod 1:advmod");
    let new = build_conllu("1 a 0 root 0:root; 2 b 1 obj 1:obj; 3 c 2 advmod 2:advmod");
    assert_eq!(collect_edit_names(Format::Conllu, &old, &new), ["Reattach"]);
}

#[test]
fn repeated_comments_and_misc_keys_are_added_changed_and_removed() {
    let versions = [
        ("", "_"),
        ("# a\n", "K=a"),
        ("# a\n# b\n", "K=a|K=b"),
        ("# c\n# a\n# a\n", "K=c|L=a|K=a"),
    ];
    let documents = versions.map(|(comments, misc)| {
        read_document(
            Format::Conllu,
            &format!("{comments}1\ta\t_\tX\t_\t_\t0\troot\t_\t{misc}\n\n"),
        )
    });
    for old in &documents {
        for new in &documents {
            assert_diff_gives(old, 0, &build_first_tree(new));
        }
    }
}

fn assert_law_on_random_sentences(format: Format, generate_sentence: fn(&mut Choices) -> String) {
    for seed in 0..600 {
        let [old, new] = Choices::create_pair(seed)
            .map(|mut choices| read_document(format, &generate_sentence(&mut choices)));
        let new = build_first_tree(&new);
        let edits = assert_diff_gives(&old, 0, &new);
        let differences = describe_differences(&build_first_tree(&old), &new);
        assert_eq!(edits.is_empty(), differences.is_empty(), "seed {seed}");
    }
}

#[test]
fn diff_of_random_conllu_gives_the_new_tree() {
    assert_law_on_random_sentences(Format::Conllu, generate_conllu);
}

#[test]
fn diff_of_random_brackets_gives_the_new_tree() {
    assert_law_on_random_sentences(Format::Brackets, generate_brackets);
}

#[test]
fn diff_of_random_wca_gives_the_new_tree() {
    assert_law_on_random_sentences(Format::Wca, generate_wca_phrases);
    assert_law_on_random_sentences(Format::Wca, generate_wca_dependencies);
}

/// Reads the CoNLL-U files in `directories` of the public treebanks as one document.
fn read_treebank(directories: &[&str]) -> Document {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data");
    let text: String = (directories.iter())
        .flat_map(|directory| fs::read_dir(root.join(directory)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "conllu"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    read_document(Format::Conllu, &text)
}

#[test]
#[ignore = "reads ../shared/data"]
fn diff_between_two_releases_of_ewt_gives_the_later_release() {
    const SAMPLE_INTERVAL: usize = 25;
    let [old, new] = [read_treebank(&["ewt-2020"]), read_treebank(&["ewt", "ewt/train"])];
    let alignment = CorpusAlignment::new([&old], [&new]);
    let groups = alignment.groups.iter();
    let pairs: Vec<_> =
        groups.filter(|group| (group.old.len(), group.new.len()) == (1, 1)).collect();
    assert!(pairs.len() > 16_000, "only {} sentences were aligned", pairs.len());
    for group in pairs.into_iter().step_by(SAMPLE_INTERVAL) {
        let new_tree = alignment.new[group.new.start].build_tree();
        assert_diff_gives(&old, alignment.old[group.old.start].block_index, &new_tree);
    }
}

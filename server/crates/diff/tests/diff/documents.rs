//! Reads the tiny corpora of the tests.

use treewright_diff::{Difference, align_trees, collect_differences};
use treewright_syntax::{AnnotationTree, Document, Format, ReadOptions};

pub fn read_document(format: Format, text: &str) -> Document {
    Document::read(format, text, &ReadOptions::default())
}

/// Returns a CoNLL-U sentence with `rows`, which are separated by `;`. A row has ID, FORM, HEAD,
/// DEPREL, DEPS and FEATS separated by spaces, and may omit the last ones.
pub fn build_conllu(rows: &str) -> String {
    let format_row = |row: &str| {
        let cells: Vec<&str> = row.split_whitespace().collect();
        let [id, form, head, relation, arcs, features] =
            std::array::from_fn(|index| cells.get(index).copied().unwrap_or("_"));
        let class = if id.contains('-') { "_" } else { "X" };
        format!("{id}\t{form}\t_\t{class}\t_\t{features}\t{head}\t{relation}\t{arcs}\t_\n")
    };
    rows.split(';').map(format_row).collect::<String>() + "\n"
}

pub fn build_first_tree(document: &Document) -> AnnotationTree<'_> {
    document.build_annotation_tree(&document.blocks()[0])
}

/// Returns each difference between `old` and `new` as `field: old value -> new value`.
pub fn describe_differences(old: &AnnotationTree<'_>, new: &AnnotationTree<'_>) -> Vec<String> {
    let describe_difference = |Difference { field, old_value, new_value, .. }| {
        let field = match field {
            treewright_diff::Field::Attribute(key) => format!("{:?} {}", key.kind, key.name),
            field => format!("{field:?}"),
        };
        let [old_value, new_value] =
            [old_value, new_value].map(|value| value.unwrap_or("_".into()));
        format!("{}: {old_value} -> {new_value}", field.trim_end())
    };
    let differences = collect_differences(old, new, &align_trees(old, new));
    differences.into_iter().map(describe_difference).collect()
}

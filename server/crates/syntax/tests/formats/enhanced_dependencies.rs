//! Updates of the DEPS column after a change of heads.

use treewright_base::TextEdit;
use treewright_syntax::Format::Conllu;
use treewright_syntax::{Dependency, Structure, Tree};

use crate::assertions::{compute_text_edits, read_document};

/// Returns the DEPS columns after rows of `HEAD DEPREL DEPS` get the heads and relations in `arcs`.
fn compute_edited_deps(columns: &[&str], arcs: &[(u32, &str)]) -> Vec<String> {
    let format_row = |(id, columns): (u32, &&str)| format!("{id} w _ X _ _ {columns} _\n");
    let text = (1..).zip(columns).map(format_row).collect::<String>().replace(' ', "\t");
    let document = read_document(Conllu, &text);
    let create_arc = |&(head, relation): &(u32, &str)| {
        Some(Dependency { head: head.checked_sub(1), relation: relation.into() })
    };
    let structure = Structure::Tree(Tree::Dependencies(arcs.iter().map(create_arc).collect()));
    let words = &document.blocks()[0].sentence.as_ref().unwrap().words;
    let edited = TextEdit::apply_all(&compute_text_edits(&document, 0, words, &structure), &text);
    edited.lines().map(|row| row.split('\t').nth(8).unwrap().into()).collect()
}

#[test]
fn deps_mirrors_a_changed_arc_and_keeps_other_edges() {
    let columns = ["0 root 0:root", "1 obj 1:obj|3:nsubj", "1 obl 1:obl:to", "1 dep _"];
    let arcs = [(0, "root"), (4, "nmod"), (4, "obl"), (1, "obj")];
    assert_eq!(compute_edited_deps(&columns, &arcs), ["0:root", "3:nsubj|4:nmod", "4:obl:to", "_"]);
}

#[test]
fn deps_stays_connected_to_the_root() {
    let columns = ["0 root 0:root", "1 obj 1:obj", "1 nsubj 2:ref"];
    let arcs = [(0, "root"), (3, "nmod"), (1, "nsubj")];
    assert_eq!(compute_edited_deps(&columns, &arcs), ["0:root", "3:nmod", "1:nsubj|2:ref"]);
}

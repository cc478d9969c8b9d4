//! Converts an analysis to the representation of a sentence's file: actions or a tree.

use treewright_lint::sentence_edit::copy_function_tags;
use treewright_syntax::{Annotation, Format, Structure, Tree};
use treewright_transition::Derivation;
use treewright_workspace::SentenceContext;

/// Returns the current structure of the sentence of `context`.
pub(super) fn build_annotated_structure(context: &SentenceContext<'_>) -> Structure {
    match &context.sentence.annotation {
        Annotation::Actions(actions) => {
            Structure::Actions(actions.iter().map(|written| written.action).collect())
        }
        _ => Structure::Tree(context.build_tree()),
    }
}

/// Returns the actions of `derivation` for a `.wca` file, and otherwise `tree`, which `derivation`
/// builds. Phrases that the sentence already has keep their function tags.
pub(crate) fn build_replacement_structure(
    context: &SentenceContext<'_>,
    derivation: &Derivation,
    mut tree: Tree,
) -> Structure {
    if context.format() == Format::Wca {
        return Structure::Actions(derivation.actions().collect());
    }
    if let Tree::Phrases(phrases) = &mut tree {
        copy_function_tags(context, phrases);
    }
    Structure::Tree(tree)
}

//! Writes the parser's proposal into an unfinished sentence, with everything else that its
//! neighbours have.

use treewright_base::{TextEdit, TextRange};
use treewright_lint::sentence_edit::{SentenceEdit, build_extended_edit, build_sentence_edit};
use treewright_parser::{Model, Parse};
use treewright_syntax::{
    Annotation, AnnotationTree, AttributeKind, HouseStyle, Morphology, NodeKind, TreeEdit,
    TreeEditor, compute_empty_element_edits, compute_morphology_edits,
};
use treewright_workspace::SentenceContext;

use crate::code_actions::structure::build_replacement_structure;

/// Returns the edit that replaces the analysis of `context` with `parse`. An unfinished sentence also
/// gets the columns and the empty elements that `model` predicts, DEPS and the layout of its corpus.
pub(crate) fn build_parse_edit(
    context: &SentenceContext<'_>,
    parse: &Parse,
    model: &Model,
) -> Option<SentenceEdit> {
    let structure = build_replacement_structure(context, &parse.derivation, parse.tree.clone());
    if context.is_finished() {
        return build_sentence_edit(context, &parse.words, &structure).ok();
    }
    let documents = context.corpus.files().map(|file| &file.document);
    let style = HouseStyle::detect(&context.file.document, context.block_index, documents);
    let morphology = predict_missing_morphology(context, parse, model);
    let has_enhanced_graph = style.has_enhanced_graph();
    let build_edit = |adds_elements: bool| {
        build_extended_edit(context, &parse.words, &structure, |editor| {
            let mut edits = compute_morphology_edits(editor.tree(), &morphology);
            if has_enhanced_graph && !editor.tree().has_enhanced_graph() {
                edits.extend(copy_basic_arcs(editor.tree()));
            }
            for edit in edits {
                // An edit is refused if the file has no column for its value, which is then omitted.
                editor.apply_edit(&edit).ok();
            }
            if adds_elements { insert_empty_elements(editor, model) } else { Some(()) }
        })
    };
    // Another file of the corpus may have empty elements that this file's dialect reads as words.
    let mut edit = build_edit(true).or_else(|_| build_edit(false)).ok()?;
    if matches!(&context.sentence.annotation, Annotation::Phrases { phrases, .. } if phrases.is_empty())
    {
        let old_text = &*context.block.text;
        if let Some(text) = style.imitate_whitespace(&TextEdit::apply_all(&edit.edits, old_text)) {
            let range = TextRange::new(0, old_text.len());
            edit.edits = Vec::from_iter(TextEdit::diff_range(old_text, range, &text));
        }
    }
    Some(edit)
}

/// Returns the morphology of `context` with a prediction in each column that is empty throughout the
/// sentence, and in every column of a word that has only its form.
fn predict_missing_morphology(
    context: &SentenceContext<'_>,
    parse: &Parse,
    model: &Model,
) -> Vec<Morphology> {
    let given = &context.sentence.morphology;
    let is_new_word = |index: usize| {
        context.words()[index].class.is_none()
            && given.get(index).is_none_or(|&entry| entry == Morphology::default())
    };
    model.predict_morphology(&parse.words, given, |column, index| {
        is_new_word(index) || !column.is_annotated(given)
    })
}

/// Returns the edits that add each basic arc of `tree` to its enhanced graph.
fn copy_basic_arcs(tree: &AnnotationTree<'_>) -> Vec<TreeEdit> {
    let arcs = tree.words().iter().filter_map(|&node| tree.get_basic_arc(node));
    arcs.map(|arc| TreeEdit::AddEnhancedArc {
        node: arc.target,
        head: arc.source,
        relation: arc.label.into(),
    })
    .collect()
}

/// Inserts the empty elements that `model` predicts, unless the tree of `editor` already has one, or
/// an index. Returns `None` if the format refuses them or reads them as words.
fn insert_empty_elements(editor: &mut TreeEditor<'_>, model: &Model) -> Option<()> {
    let tree = editor.tree();
    let is_given = tree.nodes().iter().any(|&node| {
        tree.get_kind(node) == NodeKind::EmptyElement
            || [AttributeKind::Index, AttributeKind::GapIndex]
                .into_iter()
                .any(|kind| tree.get_value(node, kind).is_some())
    });
    if is_given {
        return Some(());
    }
    let (words, analysis) = tree.to_analysis();
    for edit in compute_empty_element_edits(tree, &model.predict_empty_elements(&words, &analysis))
    {
        editor.apply_edit(&edit).ok()?;
    }
    (editor.tree().words().len() == words.len()).then_some(())
}

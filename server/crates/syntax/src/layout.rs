//! Writes a new sentence in a given layout.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::sentence_id::{CONLLU_ID_KEY, WCA_ID_KEY, write_id_comment};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::writer::write_tree;
use crate::conllu::class_column::ClassColumn;
use crate::conllu::schema::STANDARD_SCHEMA;
use crate::conllu::tree_writer::write_conllu_tree;
use crate::conllu::writer::write_conllu_rows;
use crate::format::Format;
use crate::model::empty_element::EmptyElement;
use crate::model::sentence::Word;
use crate::model::structure::Structure;
use crate::model::tree::Tree;
use crate::wca::writer::{write_row_layout, write_three_line_layout};

/// A format together with its options for writing a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// `.wca` with one row per word.
    WcaRows,
    /// `.wca` with a line each for words, classes and actions.
    WcaLines,
    /// Penn brackets on one line, with no wrapper unless the tree needs one.
    Brackets,
    /// CoNLL-U with the classes in UPOS.
    Conllu,
    /// CoNLL-U with the classes in XPOS.
    ConlluXpos,
}

impl Layout {
    /// Returns the CoNLL-U layout that writes the classes in `class_column`.
    pub fn from_class_column(class_column: ClassColumn) -> Self {
        match class_column {
            ClassColumn::Upos => Self::Conllu,
            ClassColumn::Xpos => Self::ConlluXpos,
        }
    }

    /// Returns the format of the layout.
    pub fn format(self) -> Format {
        match self {
            Self::WcaRows | Self::WcaLines => Format::Wca,
            Self::Brackets => Format::Brackets,
            Self::Conllu | Self::ConlluXpos => Format::Conllu,
        }
    }
}

/// Returns the text of a sentence in `layout`. It ends in one LF and reads back as the same `id`,
/// `words` and `structure`.
///
/// A `structure` of a kind that `layout` cannot represent is omitted, as are senses outside `.wca`.
/// A character that the format cannot represent, such as a tab in CoNLL-U, is approximated.
pub fn write_sentence(
    layout: Layout,
    id: Option<&str>,
    words: &[Word],
    structure: &Structure,
) -> String {
    let id = id.map(|id| id.replace(['\n', '\r'], " "));
    let write_id = |key| write_id_comment(key, id.as_deref());
    let write_conllu = |class_column| {
        write_id(CONLLU_ID_KEY)
            + &write_conllu_rows(
                words,
                &[],
                structure.dependencies(),
                class_column,
                &STANDARD_SCHEMA,
            )
    };
    match layout {
        Layout::WcaRows => write_id(WCA_ID_KEY) + &write_row_layout(words, structure.actions()),
        Layout::WcaLines => {
            write_id(WCA_ID_KEY) + &write_three_line_layout(words, structure.actions())
        }
        Layout::Brackets => write_tree(id.as_deref(), words, &[], structure.phrases(), &[]) + "\n",
        Layout::Conllu => write_conllu(ClassColumn::Upos),
        Layout::ConlluXpos => write_conllu(ClassColumn::Xpos),
    }
}

/// Returns the text of `tree` as a new sentence named `id`: CoNLL-U for dependencies, and one line
/// of brackets for phrases, with `empty_elements` added. It ends in one LF.
pub fn write_annotation_tree(
    tree: &AnnotationTree<'_>,
    empty_elements: &[EmptyElement],
    id: Option<&str>,
) -> String {
    let (words, structure) = tree.to_analysis();
    let Tree::Phrases(phrases) = structure else {
        return write_id_comment(CONLLU_ID_KEY, id) + &write_conllu_tree(tree, &STANDARD_SCHEMA);
    };
    let get_lemma = |&node| tree.get_value(node, AttributeKind::Lemma);
    let lemmas: Vec<_> = tree.words().iter().map(get_lemma).collect();
    let has_lemmas = lemmas.iter().any(Option::is_some);
    write_tree(id, &words, if has_lemmas { &lemmas } else { &[] }, &phrases, empty_elements) + "\n"
}

//! A sentence together with its file and corpus, which is the input of most features.

use std::cell::OnceCell;

use treewright_base::TextRange;
use treewright_syntax::{
    Action, Annotation, AnnotationTree, AttributeKind, Block, Column, Format, NodeId, Sentence,
    Tree, Word,
};
use treewright_transition::{Derivation, DerivationStatus, SentenceId, Step};

use crate::corpus::Corpus;
use crate::corpus_file::CorpusFile;

/// A sentence, its location and its lazily computed derivation.
///
/// The constructors take offsets in the file. All other offsets and ranges are relative to the start
/// of the block, which is at [`offset`](Self::offset).
#[derive(Debug)]
pub struct SentenceContext<'a> {
    /// The corpus that contains `file`.
    pub corpus: &'a Corpus,
    /// The file that contains `block`.
    pub file: &'a CorpusFile,
    /// The index of `block` in the file's document.
    pub block_index: usize,
    /// The block that contains `sentence`.
    pub block: &'a Block,
    /// The sentence, which may have syntax errors.
    pub sentence: &'a Sentence,
    derivation: OnceCell<Derivation>,
    annotation_tree: OnceCell<AnnotationTree<'a>>,
}

impl<'a> SentenceContext<'a> {
    /// Returns the sentence of the block at `block_index`, or `None` if there is none.
    pub fn new(corpus: &'a Corpus, file: &'a CorpusFile, block_index: usize) -> Option<Self> {
        let block = file.document.blocks().get(block_index)?;
        let sentence = block.sentence.as_ref()?;
        Some(Self {
            corpus,
            file,
            block_index,
            block,
            sentence,
            derivation: OnceCell::new(),
            annotation_tree: OnceCell::new(),
        })
    }

    /// Returns the sentence `id`, or `None` if `corpus` no longer contains it.
    pub fn from_id(corpus: &'a Corpus, id: SentenceId) -> Option<Self> {
        let location = corpus.get_location(id)?;
        Self::new(corpus, corpus.get_file(location.file)?, location.block_index)
    }

    /// Returns the sentence whose block contains the byte `offset` of `file`.
    pub fn from_offset(corpus: &'a Corpus, file: &'a CorpusFile, offset: usize) -> Option<Self> {
        Self::new(corpus, file, file.document.block_index_at(offset)?)
    }

    /// Returns all sentences of `corpus`, in corpus order.
    pub fn iter_corpus(corpus: &'a Corpus) -> impl Iterator<Item = Self> {
        corpus.files().flat_map(move |file| Self::iter_file(corpus, file))
    }

    /// Returns all sentences of `file`.
    pub fn iter_file(corpus: &'a Corpus, file: &'a CorpusFile) -> impl Iterator<Item = Self> {
        file.block_indices().filter_map(move |block_index| Self::new(corpus, file, block_index))
    }

    /// Returns the sentences whose blocks intersect `range` of `file` or start at its end.
    pub fn iter_range(
        corpus: &'a Corpus,
        file: &'a CorpusFile,
        range: TextRange,
    ) -> impl Iterator<Item = Self> {
        let last_index = file.document.blocks().len().saturating_sub(1);
        let [start_index, end_index] = [range.start, range.end]
            .map(|offset| file.document.block_index_at(offset as usize).unwrap_or(last_index));
        (start_index..=end_index)
            .filter_map(move |block_index| Self::new(corpus, file, block_index))
    }

    /// Returns the ID under which the rules of the sentence are indexed.
    pub fn id(&self) -> SentenceId {
        self.file.get_sentence_id(self.block_index)
    }

    /// Returns the byte offset of the block in the file.
    pub fn offset(&self) -> usize {
        self.file.document.get_block_offset(self.block_index)
    }

    /// Returns the format of the file.
    pub fn format(&self) -> Format {
        self.corpus.id().format
    }

    /// Returns the words of the sentence.
    pub fn words(&self) -> &'a [Word] {
        &self.sentence.words
    }

    /// Returns the derivation of the annotation, which is computed on first use.
    pub fn derivation(&self) -> &Derivation {
        self.derivation
            .get_or_init(|| Derivation::from_sentence(self.corpus.config(), self.sentence))
    }

    /// Returns the annotation tree of the block, which is built on first use.
    pub fn annotation_tree(&self) -> &AnnotationTree<'a> {
        self.annotation_tree.get_or_init(|| self.file.document.build_annotation_tree(self.block))
    }

    /// Returns the range of the brackets of `node`, the node of a phrase of the sentence.
    pub fn get_phrase_range(&self, node: NodeId) -> TextRange {
        self.annotation_tree().get_range(node).unwrap_or(self.sentence.range)
    }

    /// Returns the range of the label of the phrase `node` with its tags and indices, or that of its
    /// opening bracket if it has no label.
    pub fn get_label_range(&self, node: NodeId) -> TextRange {
        let label = self.annotation_tree().find_attribute(node, AttributeKind::Label, "");
        let start = self.get_phrase_range(node).start;
        label.and_then(|label| label.range).unwrap_or(TextRange { start, end: start + 1 })
    }

    /// Returns the range of `column` in the CoNLL-U row of the word at `word_index`.
    pub fn get_cell_range(&self, word_index: usize, column: Column) -> TextRange {
        self.file.document.find_cell_range(self.block, &self.words()[word_index], column)
    }

    /// Returns the annotated tree, which may be partial.
    pub fn build_tree(&self) -> Tree {
        Derivation::build_annotated_tree(self.corpus.config(), self.sentence)
    }

    /// Returns whether every word has a class and the tree is complete.
    pub fn is_finished(&self) -> bool {
        self.derivation().is_fully_annotated(self.words())
    }

    /// Returns the range of the text that represents the step at `step_index`. A tree format does
    /// not write its steps, so the relevant part of the tree depends on `other_action`, the action
    /// with which the step is compared.
    pub fn get_step_range(&self, step_index: usize, other_action: Option<Action>) -> TextRange {
        let derivation = self.derivation();
        let Step { action, node } = match (derivation.steps().get(step_index), derivation.status())
        {
            (Some(&step), _) | (None, DerivationStatus::Illegal(step, _)) => step,
            (None, _) => Action::Stop.into(),
        };
        let mut stack_items = derivation.arena().iter_stack(derivation.state_before(step_index));
        let top_item = stack_items.next();
        let second_item = stack_items.next();
        let get_word_range = |word_index: u32| self.words()[word_index as usize].range;
        let range = match &self.sentence.annotation {
            // The stop action is not written, so it takes the range of the last action.
            Annotation::Actions(actions) => {
                actions.get(step_index).or(actions.last()).map(|written| written.range)
            }
            Annotation::Phrases { phrases, .. } => match action {
                Action::Shift => top_item.map(|item| get_word_range(item.words.end - 1)),
                _ => node.map(|index| self.get_label_range(phrases[index].node)),
            },
            Annotation::Dependencies(_) => {
                let creates_arc = matches!(action, Action::Left(_) | Action::Right(_));
                let arc_action = if creates_arc { Some(action) } else { other_action };
                let dependent = match arc_action {
                    Some(Action::Left(_) | Action::Swap) => second_item,
                    _ => top_item,
                };
                let has_same_head = other_action
                    .is_some_and(|other_action| other_action.keyword() == action.keyword());
                let column = if has_same_head { Column::Deprel } else { Column::Head };
                dependent.map(|item| self.get_cell_range(item.head as usize, column))
            }
        };
        range.unwrap_or_else(|| get_word_range(0))
    }

    /// Returns the index of the step whose written action contains `offset`.
    pub fn find_step_at(&self, offset: usize) -> Option<usize> {
        let Annotation::Actions(actions) = &self.sentence.annotation else { return None };
        actions.iter().position(|written| written.range.contains_inclusive(offset))
    }

    /// Returns the index of the word whose form, class or dependency row contains `offset`.
    pub fn find_word_at(&self, offset: usize) -> Option<usize> {
        self.words().iter().position(|word| match &self.sentence.annotation {
            Annotation::Dependencies(_) => {
                self.get_line_range(word.range).contains_inclusive(offset)
            }
            _ => {
                word.range.contains_inclusive(offset) || word.class_range.contains_inclusive(offset)
            }
        })
    }

    /// Returns the range of the line on which `range` starts, without the line ending.
    pub fn get_line_range(&self, range: TextRange) -> TextRange {
        let text = &self.block.text;
        let offset = range.start as usize;
        let start = text[..offset].rfind(['\n', '\r']).map_or(0, |index| index + 1);
        let end = text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length);
        TextRange::new(start, end)
    }

    /// Returns whether the sentence is `.wca` text with one row for each word, starting with its
    /// form.
    pub fn has_row_layout(&self) -> bool {
        let first_word_range = self.words()[0].range;
        let line_start = self.get_line_range(first_word_range).start as usize;
        let line_prefix = &self.block.text[line_start..first_word_range.start as usize];
        self.format() == Format::Wca && line_prefix.trim_start_matches('\u{feff}').trim().is_empty()
    }
}

//! The interface between the pipeline of `parse` and the two kinds of model.

use anyhow::{Result, bail};
use treewright_base::Symbol;
use treewright_parser::Model;
use treewright_render::Drawing;
use treewright_syntax::{
    AnnotationTree, AttributeKind, BlockStream, Morphology, StreamBlock, Tree, Word,
};

use crate::cli::parse::target_format::TargetFormat;

/// A model that parses and renders one sentence at a time.
pub trait SentenceParser: Sync {
    /// Returns the model, if it is that of a corpus. Only such a model keeps the input's format.
    fn corpus_model(&self) -> Option<&Model>;

    fn target_format(&self) -> TargetFormat;

    /// Parses `input`, and renders the result in the target format.
    fn parse_sentence(&self, input: &SentenceInput<'_>) -> Result<SentenceOutput>;

    /// Splits, parses and renders the running `text`. Its sentences are numbered from `first_number`.
    fn parse_running_text(&self, _text: &str, _first_number: usize) -> Result<Vec<SentenceOutput>> {
        bail!("`--tokenize` needs a model that was trained on a corpus, not on a template grammar")
    }
}

/// A sentence to parse.
pub struct SentenceInput<'a> {
    pub id: Option<&'a str>,
    pub words: &'a [Word],
    /// An entry for each word, or empty.
    pub morphology: &'a [Morphology],
    /// The stream and the block that contain the sentence. `None` for a grammar's example.
    pub origin: Option<(&'a BlockStream, &'a StreamBlock)>,
    /// Whether the output has the format of the input.
    pub keeps_format: bool,
}

/// The rendered parse of one sentence.
#[derive(Default)]
pub struct SentenceOutput {
    pub text: String,
    pub figure: Option<Figure>,
    /// Notes for standard error, each continuing the words "sentence N".
    pub warnings: Vec<String>,
}

/// A tree of the SVG output, which is written after the last sentence.
pub struct Figure {
    tree: AnnotationTree<'static>,
    node_confidences: Vec<f32>,
}

impl SentenceInput<'_> {
    /// Returns the form of word `index` as written in the input, without Unicode normalization.
    pub fn get_verbatim_form(&self, index: usize) -> Symbol {
        let word = &self.words[index];
        self.origin.map_or(word.form, |(stream, block)| stream.get_verbatim_form(block, word))
    }
}

impl SentenceOutput {
    pub fn from_text(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// `node_confidences` has a value for each node of `tree`, or is empty.
    pub fn from_figure(words: Vec<Word>, tree: Tree, node_confidences: Vec<f32>) -> Self {
        let tree = AnnotationTree::from_analysis(&words, &tree, AttributeKind::Class);
        Self { figure: Some(Figure { tree, node_confidences }), ..Self::default() }
    }
}

impl Figure {
    pub fn to_drawing(&self) -> Drawing<'_> {
        Drawing { confidence: &self.node_confidences, ..Drawing::new(&self.tree) }
    }
}

//! Turns a tokenized sentence into a complete proposed annotation.

use std::ops::Range;

use treewright_syntax::{
    AnnotationTree, AttributeKind, CompleteAnalysis, ConlluConventions, EmptyElement, Morphology,
    SurfaceToken, Tree,
};

use crate::inference::parse::Parse;
use crate::inference::request::DEFAULT_BEAM_WIDTH;
use crate::inference::segmentation::TokenizedSentence;

/// The settings for proposing sentences.
#[derive(Clone, Copy, Debug)]
pub struct ProposalOptions {
    /// The conventions that a dependency tree follows; `None` for UPOS and `root`.
    pub conllu_conventions: Option<ConlluConventions>,
    /// The number of hypotheses that the search retains; 1 is greedy.
    pub beam_width: usize,
}

/// A sentence of running text with everything that a model predicts for it.
#[derive(Clone, Debug)]
pub struct ProposedSentence {
    /// The byte range in the text.
    pub range: Range<usize>,
    /// The annotation. It has no source text and no sentence ID. A dependency tree has `# text`,
    /// multiword tokens and `SpaceAfter`.
    pub tree: AnnotationTree<'static>,
    /// The same words and structure, with their actions and confidences.
    pub parse: Parse,
    /// The tokens, which cover the words of `parse`.
    pub tokens: Vec<SurfaceToken>,
    /// An entry for each word of `parse`.
    pub morphology: Vec<Morphology>,
    /// The empty elements of the phrases of `parse`, which are not in `tree`.
    pub empty_elements: Vec<EmptyElement>,
}

impl Default for ProposalOptions {
    fn default() -> Self {
        Self { conllu_conventions: None, beam_width: DEFAULT_BEAM_WIDTH }
    }
}

impl ProposedSentence {
    /// Combines the `parse`, `morphology` and `empty_elements` of `sentence` under `conventions`.
    pub(crate) fn new(
        sentence: TokenizedSentence,
        mut parse: Parse,
        morphology: Vec<Morphology>,
        empty_elements: Vec<EmptyElement>,
        conventions: Option<ConlluConventions>,
    ) -> Self {
        let mut class_kind = AttributeKind::Class;
        if matches!(parse.tree, Tree::Dependencies(_)) {
            let class_column = conventions.map(|conventions| conventions.class_column);
            class_kind = class_column.unwrap_or_default().to_attribute_kind();
        }
        if let Some(conventions) = conventions {
            parse.tree.set_root_relation(conventions.root_relation);
        }
        let analysis = CompleteAnalysis {
            tokens: &sentence.tokens,
            words: &parse.words,
            morphology: &morphology,
            tree: &parse.tree,
        };
        let tree = AnnotationTree::from_complete_analysis(analysis, class_kind);
        Self {
            range: sentence.range,
            tree,
            parse,
            tokens: sentence.tokens,
            morphology,
            empty_elements,
        }
    }

    /// Returns the annotation as plain data.
    pub fn to_analysis(&self) -> CompleteAnalysis<'_> {
        let Self { tokens, morphology, parse: Parse { words, tree, .. }, .. } = self;
        CompleteAnalysis { tokens, words, morphology, tree }
    }
}

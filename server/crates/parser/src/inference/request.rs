//! The input of a parse.

use treewright_base::Symbol;
use treewright_syntax::{Action, Annotation, Morphology, Sentence, Tree, Word};
use treewright_transition::{Derivation, ParserConfig};

/// The beam width of a new [`ParseRequest`].
pub const DEFAULT_BEAM_WIDTH: usize = 8;

/// A sentence to parse, with its constraints and search settings.
#[derive(Clone, Debug)]
pub struct ParseRequest<'a> {
    /// The words. Their classes and senses are preserved, and missing ones are predicted.
    pub words: &'a [Word],
    /// The entries of the first words. The missing columns are predicted, and all help to parse a new sentence.
    pub morphology: &'a [Morphology],
    /// The structure that the parse must contain.
    pub constraint: PartialAnalysis,
    /// With a partial dependency tree, the required relations of the first words, whatever their
    /// heads. A blank relation is predicted.
    pub relations: Vec<Symbol>,
    /// The number of hypotheses that the search retains; 1 is greedy, and uses no encoder.
    pub beam_width: usize,
}

/// A constraint on a parse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PartialAnalysis {
    /// The first actions, which must be legal; empty for an unconstrained parse.
    Actions(Vec<Action>),
    /// Some complete phrases, or the arcs of some words.
    Tree(Tree),
}

impl<'a> ParseRequest<'a> {
    /// Creates an unconstrained request for `words`.
    pub fn new(words: &'a [Word]) -> Self {
        Self {
            words,
            morphology: &[],
            constraint: PartialAnalysis::Actions(Vec::new()),
            relations: Vec::new(),
            beam_width: DEFAULT_BEAM_WIDTH,
        }
    }

    /// Creates a request that is constrained by the legal part of the annotation of `sentence`.
    pub fn from_partial_sentence(config: ParserConfig, sentence: &'a Sentence) -> Self {
        let constraint = match sentence.annotation {
            Annotation::Actions(_) => {
                let derivation = Derivation::from_sentence(config, sentence);
                PartialAnalysis::Actions(derivation.actions().collect())
            }
            _ => PartialAnalysis::Tree(Derivation::build_annotated_tree(config, sentence)),
        };
        Self { constraint, morphology: &sentence.morphology, ..Self::new(&sentence.words) }
    }
}

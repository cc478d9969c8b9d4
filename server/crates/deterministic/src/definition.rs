//! The content of a grammar's statements, before the templates are validated.

use treewright_syntax::Word;

use crate::features::{Feature, FeatureNames, FeatureSet};
use crate::lexicon::Lexicon;
use crate::location::Location;
use crate::template::Template;

/// Everything that the valid statements of a grammar declare.
#[derive(Clone, Debug, Default)]
pub(crate) struct GrammarDefinition {
    pub names: FeatureNames,
    /// The features that are phrase categories.
    pub phrase_categories: FeatureSet,
    pub lexicon: Lexicon,
    pub prebuild_rule: Option<PrebuildRule>,
    pub hidden_unit_count: Option<usize>,
    pub templates: Vec<Template>,
    pub examples: Vec<Example>,
}

/// The sentence of an `example` statement, for which the editor shows a parse.
#[derive(Clone, Debug)]
pub struct Example {
    /// The location of the statement, including its keyword.
    pub location: Location,
    /// The words, with ranges relative to the start of the file.
    pub words: Vec<Word>,
}

/// A chunking rule applied before parsing: any number of openers followed by one head form a phrase
/// of `category`. A word is an opener or a head if it has any feature of that set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrebuildRule {
    pub category: Feature,
    pub opener_features: FeatureSet,
    pub head_features: FeatureSet,
}

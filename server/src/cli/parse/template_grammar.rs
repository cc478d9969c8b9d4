//! `treewright parse` with the model of a template grammar.

use anyhow::{Result, ensure};
use serde::Serialize;
use treewright_base::Symbol;
use treewright_deterministic::{DeterministicModel, DeterministicParse, Step, TemplateGrammar};
use treewright_parser::Model;

use crate::cli::parse::sentence_parser::{SentenceInput, SentenceOutput, SentenceParser};
use crate::cli::parse::target_format::TargetFormat;
use crate::sanitize::serialize_json;

/// The model of a template grammar, with its output format.
pub struct GrammarParser<'a> {
    model: &'a DeterministicModel,
    target_format: TargetFormat,
}

/// The schema of one line of JSON output. Keys are in alphabetical order, and numbers are written
/// with the digits of an `f64`.
#[derive(Serialize)]
struct JsonParse<'a> {
    #[serde(rename = "actions")]
    actions: Vec<String>,
    /// Null for an input word that is not a leaf of the tree.
    #[serde(rename = "classes")]
    classes: Vec<Option<Symbol>>,
    #[serde(rename = "confidence")]
    confidence: f64,
    #[serde(rename = "finished")]
    is_finished: bool,
    #[serde(rename = "id")]
    id: Option<&'a str>,
    #[serde(rename = "reason")]
    failure_reason: Option<String>,
    #[serde(rename = "strength")]
    strength: f64,
    /// The name of the nearest template for each action.
    #[serde(rename = "templates")]
    template_names: Vec<Option<&'a str>>,
    #[serde(rename = "tree")]
    tree: String,
    #[serde(rename = "unknown_words")]
    unknown_words: &'a [Symbol],
    #[serde(rename = "words")]
    forms: Vec<Symbol>,
}

impl<'a> GrammarParser<'a> {
    /// Fails if `target_format` cannot represent the structure that `model` builds.
    pub fn new(model: &'a DeterministicModel, target_format: Option<TargetFormat>) -> Result<Self> {
        let target_format = target_format.unwrap_or(TargetFormat::Penn);
        ensure!(
            matches!(target_format, TargetFormat::Penn | TargetFormat::Json | TargetFormat::Svg),
            "the model of a template grammar writes penn, json or svg"
        );
        Ok(Self { model, target_format })
    }
}

impl SentenceParser for GrammarParser<'_> {
    fn corpus_model(&self) -> Option<&Model> {
        None
    }

    fn target_format(&self) -> TargetFormat {
        self.target_format
    }

    fn parse_sentence(&self, input: &SentenceInput<'_>) -> Result<SentenceOutput> {
        let mut parse = self.model.parse(input.words);
        for (leaf, position) in parse.structure.leaves.iter_mut().zip(&parse.structure.word_indices)
        {
            if let Some(index) = position.filter(|&index| input.words[index].form == leaf.form) {
                leaf.form = input.get_verbatim_form(index);
            }
        }
        let mut output = match self.target_format {
            // The JSON object includes the warnings.
            TargetFormat::Json => {
                let json = serialize_json(&JsonParse::new(self.model.grammar(), input, &parse))?;
                return Ok(SentenceOutput::from_text(json + "\n"));
            }
            TargetFormat::Svg => {
                let structure = parse.structure;
                SentenceOutput::from_figure(structure.leaves, structure.tree, Vec::new())
            }
            _ if parse.structure.leaves.is_empty() => SentenceOutput::from_text("\n".into()),
            _ => SentenceOutput::from_text(parse.structure.to_brackets() + "\n"),
        };
        for word in &parse.unknown_words {
            output.warnings.push(format!(": the lexicon lacks `{word}`"));
        }
        if let Some(failure) = parse.failure {
            output.warnings.push(format!(" is unfinished: {failure}"));
        }
        Ok(output)
    }
}

impl<'a> JsonParse<'a> {
    fn new(
        grammar: &'a TemplateGrammar,
        input: &SentenceInput<'a>,
        parse: &'a DeterministicParse,
    ) -> Self {
        let mut classes = vec![None; input.words.len()];
        for (leaf, &position) in parse.structure.leaves.iter().zip(&parse.structure.word_indices) {
            if let Some(index) = position {
                classes[index] = leaf.class;
            }
        }
        let find_template_name = |step: &Step| {
            step.find_nearest_template(grammar).map(|(template, _)| template.name.as_str())
        };
        Self {
            actions: parse.steps.iter().map(|step| step.format_action(grammar)).collect(),
            classes,
            confidence: parse.confidence().into(),
            is_finished: parse.failure.is_none(),
            id: input.id,
            failure_reason: parse.failure.map(|failure| failure.to_string()),
            strength: parse.strength().into(),
            template_names: parse.steps.iter().map(find_template_name).collect(),
            tree: parse.structure.to_brackets(),
            unknown_words: &parse.unknown_words,
            forms: (0..input.words.len()).map(|index| input.get_verbatim_form(index)).collect(),
        }
    }
}

//! `treewright parse` with the model of a corpus.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use treewright_base::Symbol;
use treewright_parser::{Model, Parse, ProposedSentence};
use treewright_render::Drawing;
use treewright_syntax::{
    AnnotationTree, AttributeKind, Block, CompleteAnalysis, Layout, Morphology, Structure,
    SurfaceToken, Tree, write_annotation_tree, write_sentence,
};
use treewright_transition::{SystemKind, Task};

use crate::cli::class_column::select_class_column;
use crate::cli::options::ParserOptions;
use crate::cli::parse::sentence_parser::{SentenceInput, SentenceOutput, SentenceParser};
use crate::cli::parse::target_format::TargetFormat;
use crate::sanitize::serialize_json;

/// A trained model with its options.
pub struct CorpusParser<'a> {
    model: &'a Model,
    options: &'a ParserOptions,
    target_format: TargetFormat,
    /// The column of the classes in CoNLL-U output, for input in another format.
    class_kind: AttributeKind,
}

/// The schema of one line of JSON output. Keys are in alphabetical order, and confidences are
/// written with the digits of an `f64`.
#[derive(Serialize)]
struct JsonParse<'a> {
    #[serde(rename = "actions")]
    actions: Vec<String>,
    #[serde(rename = "classes")]
    classes: Vec<Option<Symbol>>,
    #[serde(rename = "confidence")]
    sentence_confidence: f64,
    /// One-based, with 0 for the root. Omitted for phrase structure.
    #[serde(rename = "heads", skip_serializing_if = "Option::is_none")]
    heads: Option<Vec<u32>>,
    #[serde(rename = "id")]
    id: Option<&'a str>,
    #[serde(rename = "node_confidence")]
    node_confidences: Vec<f64>,
    /// Omitted for phrase structure.
    #[serde(rename = "roles", skip_serializing_if = "Option::is_none")]
    relations: Option<Vec<Symbol>>,
    /// Omitted if no word has a sense.
    #[serde(rename = "senses", skip_serializing_if = "Option::is_none")]
    senses: Option<Vec<Option<Symbol>>>,
    #[serde(rename = "tree")]
    tree: String,
    #[serde(rename = "words")]
    forms: Vec<Symbol>,
}

impl<'a> CorpusParser<'a> {
    /// Fails if `model` cannot parse, or builds a structure that `target_format` cannot represent.
    pub fn new(
        model: &'a Model,
        options: &'a ParserOptions,
        target_format: Option<TargetFormat>,
    ) -> Result<Self> {
        let system = model.config().system;
        let (default_format, unsupported_format) = match system {
            SystemKind::Phrases => (TargetFormat::Penn, TargetFormat::Conllu),
            SystemKind::Dependencies => (TargetFormat::Conllu, TargetFormat::Penn),
        };
        let target_format = target_format.unwrap_or(default_format);
        ensure!(
            target_format != unsupported_format,
            "this model builds {}, which {} cannot represent",
            system.name(),
            if system == SystemKind::Phrases { "CoNLL-U" } else { "Penn brackets" }
        );
        ensure!(
            model.has_task(Task::Action),
            "this model cannot parse: its corpus had no finished sentence"
        );
        let class_kind = select_class_column(model, &[]).to_attribute_kind();
        Ok(Self { model, options, target_format, class_kind })
    }

    /// Gives the root of `tree` the DEPREL of the training corpus. If the model records none, the
    /// root in `block` supplies it.
    fn set_root_relation(&self, tree: &mut Tree, block: Option<&Block>) {
        let recorded = self.model.conllu_conventions.map(|conventions| conventions.root_relation);
        if let Some(relation) = recorded.or_else(|| block?.find_root_relation()) {
            tree.set_root_relation(relation);
        }
    }

    /// Renders `parse` as a new sentence named `id`, without any other text of the input.
    fn render_parse(
        &self,
        parse: Parse,
        morphology: &[Morphology],
        id: Option<&str>,
    ) -> Result<SentenceOutput> {
        let text = match self.target_format {
            TargetFormat::Wca => {
                let actions = Structure::Actions(parse.derivation.actions().collect());
                write_sentence(Layout::WcaRows, id, &parse.words, &actions) + "\n"
            }
            TargetFormat::Conllu => {
                let Parse { words, tree, .. } = &parse;
                let tokens = &SurfaceToken::from_spaced_words(words);
                let analysis = CompleteAnalysis { tokens, words, morphology, tree };
                write_annotation_tree(
                    &AnnotationTree::from_complete_analysis(analysis, self.class_kind),
                    &[],
                    id,
                ) + "\n"
            }
            TargetFormat::Penn => format_brackets(&parse),
            TargetFormat::Json => serialize_json(&JsonParse::new(&parse, id))? + "\n",
            TargetFormat::Svg => {
                let node_confidences = parse.confidence.nodes;
                return Ok(SentenceOutput::from_figure(parse.words, parse.tree, node_confidences));
            }
        };
        Ok(SentenceOutput::from_text(text))
    }

    /// Renders `sentence`, the sentence with `number` in the output.
    fn render_proposal(&self, sentence: ProposedSentence, number: usize) -> Result<SentenceOutput> {
        let id = number.to_string();
        let text = match self.target_format {
            TargetFormat::Conllu => write_annotation_tree(&sentence.tree, &[], Some(&id)) + "\n",
            TargetFormat::Penn => {
                write_annotation_tree(&sentence.tree, &sentence.empty_elements, None)
            }
            _ => return self.render_parse(sentence.parse, &[], Some(&id)),
        };
        Ok(SentenceOutput::from_text(text))
    }
}

impl SentenceParser for CorpusParser<'_> {
    fn corpus_model(&self) -> Option<&Model> {
        Some(self.model)
    }

    fn target_format(&self) -> TargetFormat {
        self.target_format
    }

    fn parse_sentence(&self, input: &SentenceInput<'_>) -> Result<SentenceOutput> {
        ensure!(
            input.words.iter().all(|word| word.class.is_some()) || self.model.has_task(Task::Class),
            "some words have no class, and this model has no tagger"
        );
        let mut parse = self
            .options
            .parse_words(self.model, input.words, input.morphology)
            .context("there are no words")?;
        let block = input.origin.map(|(_, stream_block)| &stream_block.block);
        self.set_root_relation(&mut parse.tree, block);
        let morphology = match self.target_format {
            TargetFormat::Conllu => self.model.complete_morphology(&parse.words, &parse.morphology),
            _ => Vec::new(),
        };
        if input.keeps_format
            && let Some((stream, stream_block)) = input.origin
        {
            let structure = match self.target_format {
                TargetFormat::Wca => Structure::Actions(parse.derivation.actions().collect()),
                _ => Structure::Tree(parse.tree),
            };
            let text = stream
                .replace_structure(stream_block, &parse.words, &morphology, &structure)
                .context("the parse cannot be written")?;
            return Ok(SentenceOutput::from_text(text));
        }
        for (index, word) in parse.words.iter_mut().enumerate() {
            word.form = input.get_verbatim_form(index);
        }
        self.render_parse(parse, &morphology, input.id)
    }

    fn parse_running_text(&self, text: &str, first_number: usize) -> Result<Vec<SentenceOutput>> {
        let sentences =
            self.options.propose_sentences(self.model, text)?.into_par_iter().enumerate();
        sentences
            .map(|(index, sentence)| self.render_proposal(sentence, first_number + index))
            .collect()
    }
}

impl<'a> JsonParse<'a> {
    fn new(parse: &Parse, id: Option<&'a str>) -> Self {
        let Parse { words, confidence, .. } = parse;
        let (tree, arcs) = match &parse.tree {
            Tree::Phrases(_) => (format_brackets(parse).trim_end().into(), None),
            Tree::Dependencies(arcs) => {
                let tree = AnnotationTree::from_analysis(words, &parse.tree, AttributeKind::Class);
                (Drawing::new(&tree).render_line(usize::MAX), Some(arcs.iter().flatten()))
            }
        };
        let has_senses = words.iter().any(|word| word.sense.is_some());
        Self {
            actions: parse.derivation.actions().map(|action| action.to_string()).collect(),
            classes: words.iter().map(|word| word.class).collect(),
            sentence_confidence: confidence.sentence.into(),
            heads: (arcs.clone())
                .map(|arcs| arcs.map(|arc| arc.head.map_or(0, |head| head + 1)).collect()),
            id,
            node_confidences: confidence.nodes.iter().copied().map(f64::from).collect(),
            relations: arcs.map(|arcs| arcs.map(|arc| arc.relation).collect()),
            senses: has_senses.then(|| words.iter().map(|word| word.sense).collect()),
            tree,
            forms: words.iter().map(|word| word.form).collect(),
        }
    }
}

/// Returns the tree of `parse` as one line of brackets, with a line feed.
fn format_brackets(parse: &Parse) -> String {
    write_sentence(Layout::Brackets, None, &parse.words, &Structure::Tree(parse.tree.clone()))
}

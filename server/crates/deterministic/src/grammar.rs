//! A validated grammar, with its source texts and findings.

use treewright_base::{FileId, Finding};
use treewright_transition::RuleCounts;

use crate::definition::{Example, GrammarDefinition};
use crate::reader::statements::read_definition;
use crate::template::Template;
use crate::template_example::TemplateExample;
use crate::validation::validate_templates;

/// The extension of grammar files.
pub const EXTENSION: &str = "cdp";

/// The valid statements of a grammar's files, and the findings for those files.
#[derive(Clone, Debug, Default)]
pub struct TemplateGrammar {
    pub(crate) definition: GrammarDefinition,
    /// One example for each template that is trained.
    pub(crate) training_examples: Vec<TemplateExample>,
    texts: Vec<String>,
    contradiction_count: usize,
    findings: Vec<Finding>,
}

impl TemplateGrammar {
    /// Reads and validates `files`, each of which is a file's ID and its text. Their order decides
    /// the order of the features and templates; the IDs appear only in locations and findings.
    pub fn read(files: Vec<(FileId, String)>) -> Self {
        let (definition, mut findings) = read_definition(&files);
        let validation = validate_templates(&definition);
        findings.extend(validation.findings);
        findings.sort_by_cached_key(|finding| {
            let file_index = files.iter().position(|(file, _)| *file == finding.file);
            (file_index, finding.range)
        });
        Self {
            definition,
            training_examples: validation.training_examples,
            texts: files.into_iter().map(|(_, text)| text).collect(),
            contradiction_count: validation.contradiction_count,
            findings,
        }
    }

    /// Returns the source texts, in the order passed to [`Self::read`].
    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    /// Returns the findings, in the order of [`Self::texts`] and then by range.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Returns the templates whose statements are valid.
    pub fn templates(&self) -> &[Template] {
        &self.definition.templates
    }

    /// Returns the example sentences.
    pub fn examples(&self) -> &[Example] {
        &self.definition.examples
    }

    /// Returns the numbers of templates, of trained templates and of contradictory pairs.
    pub fn counts(&self) -> RuleCounts {
        RuleCounts {
            rules: self.definition.templates.len(),
            reachable: self.training_examples.len(),
            contradictions: self.contradiction_count,
        }
    }

    /// Iterates over the words of the lexicon, in lowercase.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.definition.lexicon.iter_words()
    }

    /// Returns the feature names of each reading of `word`.
    pub fn get_readings(&self, word: &str) -> Vec<Vec<&str>> {
        let GrammarDefinition { lexicon, names, .. } = &self.definition;
        let readings = lexicon.get_readings(word);
        readings.iter().map(|reading| names.iter_names(reading.features).collect()).collect()
    }

    /// Returns `template` in grammar file syntax, without its name.
    pub fn serialize_template(&self, template: &Template) -> String {
        let names = &self.definition.names;
        format!("{} -> {}", template.pattern.serialize(names), template.action.serialize(names))
    }
}

//! Reads a document, and extracts the content that edits must preserve.

use treewright_base::Symbol;
use treewright_syntax::{
    Action, Annotation, Dependency, Document, Format, Phrase, ReadOptions, Sentence,
};

/// The words and the structure of a sentence, without text ranges.
#[derive(Debug, PartialEq)]
pub struct SentenceContent {
    pub forms: Vec<Symbol>,
    classes: Vec<Option<Symbol>>,
    senses: Vec<Option<Symbol>>,
    structure: StructureContent,
}

#[derive(Debug, PartialEq)]
enum StructureContent {
    Actions(Vec<Action>),
    Phrases(Vec<Phrase>),
    Dependencies(Vec<Option<Dependency>>),
}

pub fn read_document(format: Format, text: &str) -> Document {
    Document::read(format, text, &ReadOptions::default())
}

/// Returns the content of each sentence of `document` that has no syntax error.
pub fn collect_sentence_contents(document: &Document) -> Vec<SentenceContent> {
    let sentences = document.blocks().iter().filter_map(|block| block.valid_sentence());
    sentences.map(SentenceContent::from_sentence).collect()
}

impl SentenceContent {
    fn from_sentence(sentence: &Sentence) -> Self {
        let structure = match &sentence.annotation {
            Annotation::Actions(actions) => {
                StructureContent::Actions(actions.iter().map(|written| written.action).collect())
            }
            Annotation::Phrases { phrases, .. } => {
                StructureContent::Phrases(phrases.iter().map(|written| written.phrase).collect())
            }
            Annotation::Dependencies(rows) => {
                StructureContent::Dependencies(rows.iter().map(|row| row.to_dependency()).collect())
            }
        };
        Self {
            forms: sentence.words.iter().map(|word| word.form).collect(),
            classes: sentence.words.iter().map(|word| word.class).collect(),
            senses: sentence.words.iter().map(|word| word.sense).collect(),
            structure,
        }
    }
}

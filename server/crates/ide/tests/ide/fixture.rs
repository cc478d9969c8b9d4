//! An in-memory corpus, described by one string. A line `//- NAME` starts a file, and `$0` marks
//! the cursor. Without a mark, the cursor is at the start of the last file.

use std::path::Path;
use std::sync::Arc;

use treewright_audit::{CrossValidator, ValidationScope};
use treewright_base::{CancellationToken, FileId, TextEdit, TextRange};
use treewright_ide::{
    CodeAction, CodeActionEffect, CodeActionKind, CodeActionRequest, collect_code_actions,
    compute_corpus_fix_edits,
};
use treewright_lint::{FileContext, LintedWorkspace};
use treewright_parser::{Model, Trainer, TrainingSettings};
use treewright_workspace::{CorpusId, SETTINGS_FILE, Settings};

const CURSOR_MARK: &str = "$0";

pub struct Fixture {
    workspace: LintedWorkspace,
    cursor_file: FileId,
    pub cursor_offset: usize,
}

impl Fixture {
    pub fn new(fixture_text: &str) -> Self {
        let sections = fixture_text.split("//- ").skip(1);
        let mut files: Vec<(&str, &str)> =
            sections.map(|section| section.split_once('\n').unwrap()).collect();
        let settings_file = files.extract_if(.., |(name, _)| *name == SETTINGS_FILE).next();
        let settings = Settings::from_toml(settings_file.map_or("", |(_, text)| text));
        let (last_file_name, _) = files[files.len() - 1];
        let (cursor_file_name, cursor_offset) = files
            .iter()
            .find_map(|&(name, text)| Some((name, text.find(CURSOR_MARK)?)))
            .unwrap_or((last_file_name, 0));
        let cursor_path = Path::new(cursor_file_name);
        let corpus_id =
            CorpusId { root: "".into(), format: settings.get_format(cursor_path).unwrap() };
        let texts = files.iter().map(|(name, text)| (name, text.replace(CURSOR_MARK, "")));
        let workspace = LintedWorkspace::from_texts(corpus_id, settings, texts);
        let cursor_file = workspace.vfs().find_file_id(cursor_path).unwrap();
        Self { workspace, cursor_file, cursor_offset }
    }

    /// Returns the context of the file with the cursor.
    pub fn context(&self) -> FileContext<'_> {
        self.workspace.get_file_context(self.cursor_file).unwrap()
    }

    /// Returns the text of the file with the cursor.
    pub fn get_text(&self) -> String {
        self.context().file.document.rope().to_string()
    }

    /// Returns the text of the file with the cursor after `edits`.
    pub fn apply_edits(&self, edits: &[TextEdit]) -> String {
        TextEdit::apply_all(edits, &self.get_text())
    }

    pub fn train_model(&self) -> Model {
        self.train_with_settings(TrainingSettings::default())
    }

    pub fn train_with_settings(&self, settings: TrainingSettings) -> Model {
        let corpus = self.context().corpus;
        let mut trainer =
            Trainer::new(corpus.config(), None, settings, &CancellationToken::default());
        trainer.set_blocks(corpus.collect_blocks()).unwrap();
        trainer.train(|_, _| {}).unwrap();
        trainer.model()
    }

    /// Cross-validates the corpus, and stores the report in the workspace.
    pub fn run_audit(&mut self) {
        let corpus = self.context().corpus;
        let validator = CrossValidator::from_blocks(
            corpus.config(),
            &corpus.collect_blocks(),
            ValidationScope::Audit,
            TrainingSettings::default(),
            &CancellationToken::default(),
        );
        let report = validator.unwrap().run(|_| {}).unwrap();
        let corpus_id = corpus.id().clone();
        self.workspace.set_audit_report(&corpus_id, Arc::new(report));
    }

    /// Returns the quick fixes and rewrites at `offset` of the file with the cursor.
    pub fn collect_actions(&self, offset: usize, model: Option<&Model>) -> Vec<CodeAction> {
        self.collect_actions_of(&[CodeActionKind::QuickFix, CodeActionKind::Rewrite], offset, model)
    }

    /// Returns the code actions of `kinds` at `offset` of the file with the cursor.
    pub fn collect_actions_of(
        &self,
        kinds: &[CodeActionKind],
        offset: usize,
        model: Option<&Model>,
    ) -> Vec<CodeAction> {
        let request = CodeActionRequest {
            selection: TextRange::new(offset, offset),
            findings: &self.context().collect_findings(),
            kinds,
            is_invoked: true,
        };
        collect_code_actions(self.context(), request, model)
    }

    /// Returns the text of the file with the cursor after `action`, or `None` if `action` changes
    /// the settings.
    pub fn apply_action(&self, action: &CodeAction, model: &Model) -> Option<String> {
        match action.effect {
            CodeActionEffect::EditFile(ref edits) => Some(self.apply_edits(edits)),
            CodeActionEffect::FixCorpus(fix) => {
                let token = CancellationToken::default();
                let files =
                    compute_corpus_fix_edits(self.context(), fix, Some(model), &token).unwrap();
                let file_edits = files.iter().find(|edits| edits.file == self.cursor_file);
                Some(self.apply_edits(&file_edits.unwrap().edits))
            }
            CodeActionEffect::SetWindow(_) => None,
        }
    }
}

/// Returns `text` with each percentage replaced by `N%`, since percentages depend on the weights.
pub fn mask_percentages(text: &str) -> String {
    let is_digit = |character: char| character.is_ascii_digit();
    let parts: Vec<&str> = text.split('%').map(|part| part.trim_end_matches(is_digit)).collect();
    parts.join("N%")
}

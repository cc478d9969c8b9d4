//! An in-memory corpus with one file.

use std::path::Path;

use treewright_base::{CancellationToken, FileId, TextRange};
use treewright_lint::{FileContext, LintedWorkspace};
use treewright_parser::{Model, Trainer, TrainingSettings};
use treewright_syntax::Format;
use treewright_workspace::{CorpusId, Settings};

/// A checked corpus with the default settings.
pub struct Fixture {
    workspace: LintedWorkspace,
    file: FileId,
}

impl Fixture {
    pub fn new(format: Format, text: &str) -> Self {
        let (corpus_id, path) = (CorpusId { root: "".into(), format }, Path::new("file"));
        let mut workspace =
            LintedWorkspace::from_texts(corpus_id, Settings::default(), [(path, text)]);
        assert_no_recovery(&mut workspace);
        let file = workspace.vfs().find_file_id(path).unwrap();
        Self { workspace, file }
    }

    pub fn context(&self) -> FileContext<'_> {
        self.workspace.get_file_context(self.file).unwrap()
    }

    /// Inserts `text` at `offset` of the file, as an editor does.
    pub fn insert_text(&mut self, offset: usize, text: &str) {
        self.workspace.edit_file(self.file, TextRange::new(offset, offset), text);
        assert_no_recovery(&mut self.workspace);
    }

    pub fn train_model(&self, settings: TrainingSettings) -> Model {
        let corpus = self.context().corpus;
        let mut trainer =
            Trainer::new(corpus.config(), None, settings, &CancellationToken::default());
        trainer.set_blocks(corpus.collect_blocks()).unwrap();
        trainer.train(|_, _| {}).unwrap();
        trainer.model()
    }
}

/// Asserts that `workspace` has not caught a panic, which would otherwise go unnoticed.
fn assert_no_recovery(workspace: &mut LintedWorkspace) {
    assert!(!workspace.take_recovery_flag(), "updating the corpus panicked");
}

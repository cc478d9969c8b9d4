//! A workspace in a temporary directory, described by one string. A line `//- NAME` starts a file.

use std::fmt::Write;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use tempfile::TempDir;
use treewright_base::{FileId, Finding, TextRange};
use treewright_lint::{FileContext, LintedWorkspace, WaiverError, add_waivers};
use treewright_workspace::{Corpus, Scope, WAIVERS_FILE, normalize_path};

pub struct Fixture {
    pub workspace: LintedWorkspace,
    directory: TempDir,
}

impl Fixture {
    pub fn new(text: &str) -> Self {
        let directory = tempfile::tempdir().unwrap();
        for section in text.split("//- ").skip(1) {
            let (name, content) = section.split_once('\n').unwrap();
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        let scope = Scope { paths: vec![normalize_path(directory.path())], ..Scope::default() };
        Self { workspace: LintedWorkspace::load(scope), directory }
    }

    /// Returns the first corpus.
    pub fn corpus(&self) -> &Corpus {
        self.workspace.corpora().next().unwrap()
    }

    pub fn get_file_id(&self, name: &str) -> FileId {
        self.workspace.vfs().find_file_id(&self.get_path(name)).unwrap()
    }

    pub fn get_context(&self, name: &str) -> FileContext<'_> {
        self.workspace.get_file_context(self.get_file_id(name)).unwrap()
    }

    pub fn get_text(&self, file_id: FileId) -> String {
        self.workspace.get_text(file_id).unwrap().to_string()
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    /// Writes `text` to the file `name` on disk, and updates the workspace.
    pub fn write_file(&mut self, name: &str, text: &str) {
        let path = self.get_path(name);
        fs::write(&path, text).unwrap();
        self.workspace.record_disk_change(&path);
        self.workspace.apply_pending_changes();
    }

    /// Replaces `bytes` of the file `name` with `text`, as an editor does.
    pub fn edit_file(&mut self, name: &str, bytes: Range<usize>, text: &str) {
        let file_id = self.get_file_id(name);
        if !self.workspace.vfs().is_open(file_id) {
            self.workspace.open_file(&self.get_path(name), &self.read_file(name), None);
        }
        self.workspace.edit_file(file_id, TextRange::new(bytes.start, bytes.end), text);
    }

    /// Adds a waiver for each finding of the file `name`, and updates the workspace.
    pub fn waive_findings(&mut self, name: &str) -> Result<(), WaiverError> {
        let file_id = self.get_file_id(name);
        let findings = self.workspace.collect_findings(file_id);
        let keys: Vec<_> = findings
            .iter()
            .filter_map(|finding| self.workspace.build_waiver_key(finding))
            .collect();
        add_waivers(&self.workspace.get_waivers_path(file_id).unwrap(), &keys, "Meant.")?;
        self.workspace.rescan();
        Ok(())
    }

    /// Prunes the waivers file in the root directory, and returns the number of removed waivers.
    pub fn prune_waivers(&self) -> usize {
        self.workspace.prune_waivers(&self.get_path(WAIVERS_FILE)).unwrap()
    }

    /// Returns the findings of all files, in path order.
    pub fn collect_findings(&self) -> Vec<Finding> {
        let file_ids = self.workspace.collect_files().into_values();
        file_ids.flat_map(|file_id| self.workspace.collect_findings(file_id)).collect()
    }

    /// Returns `NAME:LINE CODE` for each finding.
    pub fn list_codes(&self) -> Vec<String> {
        let format_code = |finding: &Finding| {
            format!("{} {}", self.format_line(finding.file, finding.range), finding.code)
        };
        self.collect_findings().iter().map(format_code).collect()
    }

    /// Returns one line for each finding and for each of its related locations.
    pub fn format_findings(&self) -> String {
        let mut report = String::new();
        for Finding { file, range, code, severity, message, related, .. } in self.collect_findings()
        {
            let location = self.format_location(file, range);
            writeln!(report, "{location} {}[{code}]: {message}", severity.name()).unwrap();
            for related in related {
                let location = self.format_location(related.file, related.range);
                writeln!(report, "  {location}: {}", related.message).unwrap();
            }
        }
        report
    }

    fn get_path(&self, name: &str) -> PathBuf {
        normalize_path(&self.directory.path().join(name))
    }

    /// Returns `NAME:LINE` for the start of `range`.
    fn format_line(&self, file_id: FileId, range: TextRange) -> String {
        let name = self.workspace.vfs().get_path(file_id).file_name().unwrap().display();
        let line_index =
            self.workspace.get_text(file_id).unwrap().byte_to_line(range.start as usize);
        format!("{name}:{}", line_index + 1)
    }

    /// Returns `NAME:LINE «TEXT»`, with the text in `range`.
    fn format_location(&self, file_id: FileId, range: TextRange) -> String {
        let text = self.workspace.get_text(file_id).unwrap().byte_slice(range.to_range());
        format!("{} «{text}»", self.format_line(file_id, range))
    }
}

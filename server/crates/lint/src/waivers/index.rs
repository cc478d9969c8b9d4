//! The parsed waivers files of a workspace.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use treewright_base::{Code, Finding};
use treewright_workspace::{SentenceContext, WAIVERS_FILE, WaiversFile};

use crate::check::WaiverLookup;
use crate::waivers::file::ParsedWaivers;
use crate::waivers::key::{WaiverKey, build_sentence_key};

/// An immutable map from the path of each waivers file to its entries.
#[derive(Debug, Default)]
pub(crate) struct WaiverIndex {
    files: BTreeMap<Arc<Path>, LoadedWaivers>,
}

/// A waivers file and the result of parsing it.
#[derive(Debug)]
pub(crate) struct LoadedWaivers {
    pub source: WaiversFile,
    pub parsed: ParsedWaivers,
}

impl WaiverIndex {
    pub fn from_files<'a>(sources: impl Iterator<Item = &'a WaiversFile>) -> Self {
        let files = sources.map(|source| (source.path.clone(), LoadedWaivers::from_file(source)));
        Self { files: files.collect() }
    }

    /// Returns the files from which it was built, in path order.
    pub fn sources(&self) -> impl Iterator<Item = &WaiversFile> {
        self.files.values().map(|loaded| &loaded.source)
    }

    /// Returns the waivers file at `waivers_path`.
    pub fn get(&self, waivers_path: &Path) -> Option<&LoadedWaivers> {
        self.files.get(waivers_path)
    }

    /// Returns the waivers file in the nearest directory above the file at `path`.
    pub fn find_nearest(&self, path: &Path) -> Option<&LoadedWaivers> {
        if self.files.is_empty() {
            return None;
        }
        path.ancestors().skip(1).find_map(|directory| self.get(&directory.join(WAIVERS_FILE)))
    }
}

impl WaiverLookup for WaiverIndex {
    fn is_waived_at(&self, context: &SentenceContext<'_>, code: Code, offset: usize) -> bool {
        self.find_nearest(&context.file.path).is_some_and(|loaded| {
            build_sentence_key(context, code, offset)
                .is_some_and(|key| loaded.parsed.contains(&key))
        })
    }
}

impl LoadedWaivers {
    fn from_file(source: &WaiversFile) -> Self {
        let parsed = match &source.read_error {
            Some(read_error) => ParsedWaivers::from_error(0..0, read_error.clone()),
            None => ParsedWaivers::parse(&source.text.to_string()),
        };
        Self { source: source.clone(), parsed }
    }

    /// Removes each of `findings` for which `build_key` returns the key of one of its waivers.
    pub fn remove_waived_findings(
        &self,
        findings: &mut Vec<Finding>,
        build_key: impl Fn(&Finding) -> Option<WaiverKey>,
    ) {
        findings.retain(|finding| {
            // Building a key may parse the finding's block.
            !self.parsed.codes.contains(&finding.code)
                || build_key(finding).is_none_or(|key| !self.parsed.contains(&key))
        });
    }

    /// Returns a `syntax` finding for each invalid entry.
    pub fn iter_syntax_errors(&self) -> impl Iterator<Item = Finding> {
        let errors = self.parsed.errors.iter();
        errors.map(|error| Finding::syntax_error(self.source.id, error.range, &error.message))
    }
}

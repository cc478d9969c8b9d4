//! Loads the work of several annotators.

use std::collections::HashSet;
use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use rayon::prelude::*;
use treewright_base::Code;
use treewright_diff::{SentenceSource, collect_sentences};
use treewright_workspace::LoadMode;

use crate::cli::input::Input;

/// The file or directory of one annotator.
pub struct Annotator {
    /// The file name without its extension, or the whole path if those are not distinct.
    pub name: String,
    pub input: Input,
}

impl Annotator {
    /// Returns the sentences of all files, in order.
    pub fn collect_sentences(&self) -> Vec<SentenceSource<'_>> {
        let files = self.input.list_files_in_argument_order();
        collect_sentences(files.into_iter().map(|(_, file)| &file.document))
    }
}

/// Loads each of `paths` as one annotator, and reports invalid sentences on standard error.
pub fn load_annotators(paths: &[PathBuf]) -> Result<Vec<Annotator>> {
    let stems: HashSet<_> = paths.iter().filter_map(|path| path.file_stem()).collect();
    let load_annotator = |path: &PathBuf| {
        let name =
            path.file_stem().filter(|_| stems.len() == paths.len()).unwrap_or(path.as_os_str());
        let input = Input::load(slice::from_ref(path), LoadMode::SentencesOnly, None)?;
        input.require_corpus()?;
        Ok(Annotator { name: name.to_string_lossy().into(), input })
    };
    let annotators: Vec<Annotator> = paths.par_iter().map(load_annotator).collect::<Result<_>>()?;
    for annotator in &annotators {
        annotator.input.report_unusable_input(|code| code == Code::SYNTAX);
    }
    Ok(annotators)
}

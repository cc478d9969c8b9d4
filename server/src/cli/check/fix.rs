//! `treewright check --fix`: applies the fixes that cannot change an analysis.

use anyhow::{Context, Result};
use treewright_base::format_quantity;
use treewright_lint::collect_safe_edits;

use crate::cli::file_writer::write_edited_file;
use crate::cli::input::Input;
use crate::cli::output::print_note;

/// The maximum number of passes. One fix can enable another, or overlap it.
const MAX_PASSES: usize = 10;

/// Fixes the requested files of `input`, and returns the fixed input, which `load_input` reads.
pub fn apply_safe_fixes(mut input: Input, load_input: impl Fn() -> Result<Input>) -> Result<Input> {
    let mut total_count = 0;
    for _ in 0..MAX_PASSES {
        let previous_count = total_count;
        for file_id in input.iter_requested_files() {
            let Some(context) = input.workspace.get_file_context(file_id) else { continue };
            let (edits, fix_count) = collect_safe_edits(&context.collect_findings());
            if fix_count > 0 {
                let path = input.format_path(&context.file.path);
                write_edited_file(context.file, &edits)
                    .with_context(|| format!("cannot write {path}"))?;
                total_count += fix_count;
            }
        }
        if total_count == previous_count {
            break;
        }
        input = load_input()?;
    }
    print_note(&format!("Fixed {}.", format_quantity(total_count, "finding")));
    Ok(input)
}

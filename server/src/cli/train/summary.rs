//! The parts of the text summary that corpora and template grammars have in common.

use anyhow::Result;
use treewright_base::{Code, format_count, format_quantity};

use crate::cli::input::Input;
use crate::cli::output::Output;
use crate::cli::train::destination::ModelDestination;

/// Writes `heading`, then lists the contradictions of `input` on standard error.
pub fn report_contradictions(input: &Input, heading: &str, output: Output) -> Result<()> {
    writeln!(output, "{heading}")?;
    // The heading must reach a terminal before the list does.
    output.flush()?;
    input.report_unusable_input(|code| code == Code::CONTRADICTION);
    Ok(())
}

/// Returns the last line of the summary, with the path and the size of the saved parser.
pub fn describe_saved_model(
    destination: &ModelDestination,
    layer_sizes: &[usize],
    exception_unit_count: usize,
) -> String {
    let layers: Vec<String> = layer_sizes.iter().map(|&size| format_count(size)).collect();
    let exception_units = match exception_unit_count {
        0 => String::new(),
        count => {
            format!(", with {} grown for one window each", format_quantity(count, "hidden unit"))
        }
    };
    format!(
        "Wrote {}. The parser's layers: {}{exception_units}.",
        destination.display_path,
        layers.join(" – ")
    )
}

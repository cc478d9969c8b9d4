//! `treewright explain`: prints the manual page of a finding code, or the definition of a project lint.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Result, bail};
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, Args, Command};
use treewright_lint::{BUILTIN_LINTS, LintedWorkspace, find_descriptor};
use treewright_workspace::{LoadMode, Scope, normalize_path};

use crate::cli::outcome::Outcome;
use crate::cli::output::Output;
use crate::sanitize::sanitize_line;

#[derive(Args)]
pub struct Arguments {
    /// The code of a finding: that of a project lint, or a built-in one
    #[arg(value_parser = CodeParser)]
    code: String,
}

/// Accepts any code, and lists the built-in ones in the help and in shell completions.
#[derive(Clone)]
struct CodeParser;

/// Writes the manual page of `arguments.code`.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let code = &arguments.code;
    if let Some(descriptor) = find_descriptor(code) {
        write!(output, "{}", descriptor.manual_page)?;
        return Ok(Outcome::Clean);
    }
    let paths = vec![normalize_path(Path::new("."))];
    let scope = Scope { paths, load_mode: LoadMode::PathsOnly, ..Scope::default() };
    let workspace = LintedWorkspace::load(scope);
    let lints = workspace
        .settings_files()
        .flat_map(|file| file.settings().lints.iter().map(move |lint| (&*file.path, lint)));
    let lints: Vec<_> = lints.collect();
    let Some((path, lint)) = lints.iter().find(|(_, lint)| lint.code == *code) else {
        let builtin_codes = BUILTIN_LINTS.iter().map(|descriptor| descriptor.code.name());
        let codes: Vec<&str> =
            lints.iter().map(|(_, lint)| &*lint.code).chain(builtin_codes).collect();
        bail!("there is no code `{code}`; the codes are {}", codes.join(", "));
    };
    let page = format!(
        "## {code}\n\nA lint of {}.\n\nQuery: {}\nMessage: {}\nFix: {}",
        path.display(),
        lint.query,
        lint.message,
        lint.fix.as_deref().unwrap_or("none")
    );
    for line in page.lines() {
        writeln!(output, "{}", sanitize_line(line))?;
    }
    Ok(Outcome::Clean)
}

impl TypedValueParser for CodeParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(BUILTIN_LINTS.iter().map(|descriptor| descriptor.code.name().into())))
    }
}

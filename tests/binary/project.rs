//! A temporary directory of corpus files, in which tests run the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use treewright_workspace::normalize_path;

/// One fully annotated sentence in WCA format.
pub const DOG_SENTENCE: &str = "the art shift\ndog n shift reduce np\nran v shift reduce snt\n";
/// [`DOG_SENTENCE`] with `vp` in place of `np`, so that the two contradict each other.
pub const MISLABELED_SENTENCE: &str =
    "the art shift\ndog n shift reduce vp\nran v shift reduce snt\n";

/// A corpus directory and a cache directory, both deleted on drop.
pub struct TestProject {
    temporary_directory: TempDir,
    /// A shell command prefix, to which the binary's path and arguments are appended.
    pub shell_prefix: Option<String>,
}

/// The exit code and output of a finished command.
#[derive(Debug)]
pub struct CommandOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Returns the absolute path of `name` in the example corpora.
pub fn get_example_path(name: &str) -> String {
    format!("{}/corpora/{name}", env!("CARGO_MANIFEST_DIR"))
}

impl TestProject {
    /// Creates a project from `(relative path, text)` pairs.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self { temporary_directory: TempDir::new().unwrap(), shell_prefix: None };
        fs::create_dir(project.root()).unwrap();
        for (name, text) in files {
            project.write_file(name, text);
        }
        project
    }

    pub fn root(&self) -> PathBuf {
        normalize_path(self.temporary_directory.path()).join("corpus")
    }

    pub fn cache_directory(&self) -> PathBuf {
        self.temporary_directory.path().join("cache")
    }

    pub fn get_path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    /// Writes `contents` to the file `name`, creating its parent directories.
    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), contents).unwrap();
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    /// Returns a command that runs the binary with `arguments` in the project root.
    pub fn build_command(&self, arguments: &[&str]) -> Command {
        let program = env!("CARGO_BIN_EXE_treewright");
        let mut command = Command::new(if self.shell_prefix.is_some() { "sh" } else { program });
        if let Some(shell_prefix) = &self.shell_prefix {
            command.args(["-c", &format!("{shell_prefix} \"$@\""), "sh", program]);
        }
        command.args(arguments).current_dir(self.root());
        command.env("TREEWRIGHT_CACHE_DIR", self.cache_directory()).env("NO_COLOR", "1");
        command
    }

    pub fn run_command(&self, arguments: &[&str]) -> CommandOutput {
        let output = self.build_command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        CommandOutput { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// Runs the binary with `arguments`, asserts exit code 0, and returns its standard output.
    #[track_caller]
    pub fn run_expecting_success(&self, arguments: &[&str]) -> String {
        let output = self.run_command(arguments);
        assert_eq!(output.status, 0, "{output:?}");
        output.stdout
    }

    /// Runs the binary with `arguments`, asserts exit code 2, and returns its standard error.
    #[track_caller]
    pub fn run_expecting_failure(&self, arguments: &[&str]) -> String {
        let output = self.run_command(arguments);
        assert_eq!(output.status, 2, "{output:?}");
        output.stderr
    }

    /// Runs the binary with `arguments` and `--format json`, and returns the parsed output.
    #[track_caller]
    pub fn run_json(&self, arguments: &[&str]) -> Value {
        let output = self.run_command(&[arguments, &["--format", "json"]].concat());
        serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
    }
}

//! The container of every model file: safetensors arrays, a JSON description and a checksum.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use bytemuck::Pod;
use ndarray::{Array1, Array2, ArrayRef, Dimension};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use treewright_base::write_atomically;

/// The latest version of the model file format, which includes the contents of each window. Version
/// 2 only added tasks, so both versions are read in the same way.
pub const FORMAT_VERSION: u32 = 2;

const DESCRIPTION_TENSOR: &str = "description";
const CHECKSUM_TENSOR: &str = "checksum";

/// The largest header that the safetensors format permits, in bytes.
const MAX_HEADER_LENGTH: u64 = 100_000_000;

/// The networks that a model file contains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    /// One network for each task of a corpus.
    MultiTask,
    /// A single dense network.
    Dense,
}

/// The reason that a model file cannot be loaded. Each message follows the file's path.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelFileError {
    /// The file has another format, or is truncated.
    #[error("is not a Treewright model, or not all of one; `treewright train` makes one")]
    NotAModel,
    /// A later release wrote the file.
    #[error("has model format {0}, and this Treewright reads format {FORMAT_VERSION}; upgrade it")]
    UnknownVersion(String),
    /// The checksum does not match, or the description and arrays are inconsistent.
    #[error("is damaged; train the model again")]
    Corrupt,
}

/// An element type of the arrays in a model file.
pub trait TensorElement: Pod {
    /// The type's name in the safetensors header.
    const DTYPE: Dtype;
}

/// A model file whose version and checksum have been verified.
#[derive(Debug)]
pub struct ModelFile<'a> {
    kind: ModelKind,
    tensors: BTreeMap<String, TensorView<'a>>,
}

/// Collects the arrays of a model file. The same contents always give the same bytes.
#[derive(Debug)]
pub struct ModelFileBuilder<'a> {
    kind: ModelKind,
    version: u32,
    tensors: BTreeMap<String, TensorView<'a>>,
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "__metadata__")]
    metadata: BTreeMap<String, String>,
}

impl TensorElement for i16 {
    const DTYPE: Dtype = Dtype::I16;
}

impl TensorElement for f32 {
    const DTYPE: Dtype = Dtype::F32;
}

impl ModelKind {
    /// Returns the header key whose value is the format version.
    fn version_key(self) -> &'static str {
        match self {
            Self::MultiTask => "treewright-model",
            Self::Dense => "treewright-dense-model",
        }
    }
}

/// Returns whether the header of the file at `path` identifies a Treewright model of any kind or
/// format version. The arrays are not read.
pub fn is_model_file(path: &Path) -> io::Result<bool> {
    Ok(read_header(BufReader::new(File::open(path)?))?.is_some())
}

impl<'a> ModelFile<'a> {
    /// Reads the header and the array table of `bytes`, and verifies the version and checksum.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, ModelFileError> {
        let (kind, version) = read_header(bytes).ok().flatten().ok_or(ModelFileError::NotAModel)?;
        if (1..=FORMAT_VERSION).all(|known| version != known.to_string()) {
            return Err(ModelFileError::UnknownVersion(version.escape_debug().collect()));
        }
        let file = SafeTensors::deserialize(bytes).or(Err(ModelFileError::NotAModel))?;
        let mut tensors: BTreeMap<_, _> = file.tensors().into_iter().collect();
        let stored_checksum = tensors.remove(CHECKSUM_TENSOR).ok_or(ModelFileError::Corrupt)?;
        if stored_checksum.data() != compute_checksum(&tensors) {
            return Err(ModelFileError::Corrupt);
        }
        Ok(Self { kind, tensors })
    }

    /// Returns the kind of model that the header declares.
    pub fn kind(&self) -> ModelKind {
        self.kind
    }

    /// Deserializes the description of a file that must be of `expected_kind`.
    pub fn read_description<T: DeserializeOwned>(
        &self,
        expected_kind: ModelKind,
    ) -> Result<T, ModelFileError> {
        if self.kind != expected_kind {
            return Err(ModelFileError::NotAModel);
        }
        let tensor = self.tensors.get(DESCRIPTION_TENSOR).ok_or(ModelFileError::Corrupt)?;
        serde_json::from_slice(tensor.data()).or(Err(ModelFileError::Corrupt))
    }

    /// Returns whether the file has an array called `name`.
    pub fn has_array(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    /// Copies the array `name` as a vector; `None` if it is missing or has another element type.
    pub fn read_vector<T: TensorElement>(&self, name: &str) -> Option<Array1<T>> {
        let tensor = self.tensors.get(name).filter(|tensor| tensor.dtype() == T::DTYPE)?;
        Some(bytemuck::pod_collect_to_vec(tensor.data()).into())
    }

    /// Copies the array `name`; `None` if it is missing or is not a matrix of `T`.
    pub fn read_matrix<T: TensorElement>(&self, name: &str) -> Option<Array2<T>> {
        let &[row_count, column_count] = self.tensors.get(name)?.shape() else { return None };
        self.read_vector(name)?.into_shape_with_order((row_count, column_count)).ok()
    }
}

impl<'a> ModelFileBuilder<'a> {
    /// Creates a builder with no arrays for a model of `kind`.
    pub fn new(kind: ModelKind) -> Self {
        Self { kind, version: 1, tensors: BTreeMap::new() }
    }

    /// Raises the file's format version to at least `version`. A file declares the lowest version
    /// that has all its contents, so that earlier releases read it if they can.
    pub fn require_version(&mut self, version: u32) {
        self.version = self.version.max(version);
    }

    /// Adds `array`, which must be in row-major order, under `name`.
    pub fn add_array<T: TensorElement, D: Dimension>(
        &mut self,
        name: impl Into<String>,
        array: &'a ArrayRef<T, D>,
    ) -> io::Result<()> {
        let elements =
            array.as_slice().ok_or_else(|| io::Error::other("array is not row-major"))?;
        let tensor = create_view(T::DTYPE, array.shape(), bytemuck::cast_slice(elements))?;
        self.tensors.insert(name.into(), tensor);
        Ok(())
    }

    /// Atomically writes the arrays, `description` as JSON, and a checksum of both to `path`.
    pub fn save(self, description: &impl Serialize, path: &Path) -> io::Result<()> {
        let json = serde_json::to_vec(description)?;
        let mut tensors = self.tensors;
        tensors.insert(DESCRIPTION_TENSOR.into(), create_view(Dtype::U8, &[json.len()], &json)?);
        let checksum = compute_checksum(&tensors);
        tensors.insert(CHECKSUM_TENSOR.into(), create_view(Dtype::U64, &[1], &checksum)?);
        let metadata = [(self.kind.version_key().into(), self.version.to_string())].into();
        let bytes = safetensors::serialize(tensors, Some(metadata)).map_err(io::Error::other)?;
        write_atomically(path, &bytes)
    }
}

/// Returns the model kind and format version in the safetensors header at the start of `reader`;
/// `None` if there is no such header or it is not Treewright's.
fn read_header(mut reader: impl Read) -> io::Result<Option<(ModelKind, String)>> {
    let mut length_bytes = [0; 8];
    match reader.read_exact(&mut length_bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        result => result?,
    }
    let header_length = u64::from_le_bytes(length_bytes).min(MAX_HEADER_LENGTH);
    match serde_json::from_reader::<_, Header>(reader.take(header_length)) {
        Ok(mut header) => Ok([ModelKind::MultiTask, ModelKind::Dense]
            .into_iter()
            .find_map(|kind| Some((kind, header.metadata.remove(kind.version_key())?)))),
        Err(error) if error.is_io() => Err(error.into()),
        Err(_) => Ok(None),
    }
}

fn create_view<'a>(dtype: Dtype, shape: &[usize], data: &'a [u8]) -> io::Result<TensorView<'a>> {
    TensorView::new(dtype, shape.to_vec(), data).map_err(io::Error::other)
}

/// Hashes the data of `tensors` in the order of their names.
fn compute_checksum(tensors: &BTreeMap<String, TensorView<'_>>) -> [u8; 8] {
    let hash =
        |seed, tensor: &TensorView<'_>| xxhash_rust::xxh3::xxh3_64_with_seed(tensor.data(), seed);
    tensors.values().fold(0, hash).to_le_bytes()
}

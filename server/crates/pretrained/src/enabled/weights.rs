//! The tensors in a model's `model.safetensors`.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use candle_core::{DType, Device, Error, Result, Tensor};
use safetensors::tensor::{Metadata, TensorInfo};
use xxhash_rust::xxh3::Xxh3;

/// The table of piece embeddings, which has a row for each entry of the vocabulary.
pub const PIECE_EMBEDDINGS: &str = "embeddings.word_embeddings.weight";

/// The number of bytes of each tensor that contribute to the fingerprint.
const SAMPLE_SIZE: usize = 1024;

/// A weights file. Its tensors are read from disk only when they are requested.
pub struct Weights {
    /// Not memory-mapped, because copying another model over a mapped file terminates the process.
    file: Mutex<File>,
    header: Metadata,
    /// The offset in the file to which those of `header` are relative.
    data_offset: u64,
    /// The prefix of all names, such as `roberta.`, in a model that was saved with a task head.
    name_prefix: String,
}

impl Weights {
    /// Opens the file at `path`, and validates its header and its size.
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path)?;
        let mut size_bytes = [0; size_of::<u64>()];
        file.read_exact(&mut size_bytes)?;
        let header_reader = BufReader::new((&file).take(u64::from_le_bytes(size_bytes)));
        let header: Metadata = serde_json::from_reader(header_reader).map_err(Error::msg)?;
        let data_offset = file.stream_position()?;
        let (size, expected_size) =
            (file.metadata()?.len(), data_offset.saturating_add(header.data_len() as u64));
        if size != expected_size {
            return Err(Error::msg(format!("it has {size} bytes instead of {expected_size}")));
        }
        let name_prefix = (header.tensors().keys())
            .filter_map(|name| name.strip_suffix(PIECE_EMBEDDINGS).map(String::from))
            .min()
            .ok_or_else(|| Error::msg(format!("the tensor {PIECE_EMBEDDINGS} is missing")))?;
        Ok(Self { file: Mutex::new(file), header, data_offset, name_prefix })
    }

    /// Returns whether the tensor `name` exists.
    pub fn has_tensor(&self, name: &str) -> bool {
        self.get_info(name).is_ok()
    }

    /// Returns the row count and the column count of the matrix `name`, which must not be empty.
    pub fn get_matrix_shape(&self, name: &str) -> Result<(usize, usize)> {
        match *self.get_info(name)?.shape {
            [row_count @ (1..), column_count @ (1..)] => Ok((row_count, column_count)),
            ref shape => Err(Error::msg(format!("the tensor {name} has the shape {shape:?}"))),
        }
    }

    /// Reads the tensor `name` as `f32`.
    pub fn load_tensor(&self, name: &str) -> Result<Tensor> {
        let info = self.get_info(name)?;
        convert_to_tensor(&self.read_bytes(get_byte_range(info))?, info, &info.shape)
    }

    /// Reads the rows of the matrix `name` at `row_indices` as `f32`, without loading the others.
    pub fn load_rows(
        &self,
        name: &str,
        row_indices: impl Iterator<Item = usize>,
    ) -> Result<Tensor> {
        let (row_count, column_count) = self.get_matrix_shape(name)?;
        let info = self.get_info(name)?;
        let byte_range = get_byte_range(info);
        let row_size = byte_range.len() / row_count;
        let read_row = |index| {
            if index >= row_count {
                return Err(Error::msg(format!("the tensor {name} has no row {index}")));
            }
            let start = byte_range.start + index * row_size;
            self.read_bytes(start..start + row_size)
        };
        let rows = row_indices.map(read_row).collect::<Result<Vec<_>>>()?;
        convert_to_tensor(&rows.concat(), info, &[rows.len(), column_count])
    }

    /// Adds the name, the size and a sample of each tensor to `hasher`. Training changes all values
    /// of a tensor, so the samples distinguish models without a read of the whole file.
    pub fn hash_samples(&self, hasher: &mut Xxh3) -> Result<()> {
        let mut tensors = Vec::from_iter(self.header.tensors());
        tensors.sort_by(|(name, _), (other_name, _)| name.cmp(other_name));
        for (name, info) in tensors {
            let byte_range = get_byte_range(info);
            let middle = byte_range.start + byte_range.len() / 2;
            hasher.update(name.as_bytes());
            hasher.update(&(byte_range.len() as u64).to_le_bytes());
            hasher.update(&self.read_bytes(middle..byte_range.end.min(middle + SAMPLE_SIZE))?);
        }
        Ok(())
    }

    fn get_info(&self, name: &str) -> Result<&TensorInfo> {
        (self.header.info(&format!("{}{name}", self.name_prefix)))
            .ok_or_else(|| Error::msg(format!("the tensor {name} is missing")))
    }

    /// Reads `byte_range` of the data that follows the header.
    fn read_bytes(&self, byte_range: Range<usize>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; byte_range.len()];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.data_offset + byte_range.start as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

fn get_byte_range(info: &TensorInfo) -> Range<usize> {
    info.data_offsets.0..info.data_offsets.1
}

/// Returns the `f32` tensor of `shape` whose values `bytes` has in the type of `info`.
fn convert_to_tensor(bytes: &[u8], info: &TensorInfo, shape: &[usize]) -> Result<Tensor> {
    Tensor::from_raw_buffer(bytes, DType::try_from(info.dtype)?, shape, &Device::Cpu)?
        .to_dtype(DType::F32)
}

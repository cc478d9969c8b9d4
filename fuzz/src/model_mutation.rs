//! Mutates the header, the tensors and the description of a model file, and recomputes its
//! checksum.

use std::collections::BTreeMap;

use fastrand::Rng;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::{Value, json};

const DESCRIPTION_TENSOR: &str = "description";
const CHECKSUM_TENSOR: &str = "checksum";

const REPLACEMENT_STRINGS: [&str; 10] =
    ["", "shift", "stop", "swap", "@x", "unary x", "left x", "phrases", "dependencies", "words"];

const EXTREME_FLOATS: [f32; 6] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 0.0];

struct Tensor {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

/// Returns `valid_file` with `mutations` applied. A mutation consists of a kind, a big-endian
/// 16-bit position, and an operand.
pub fn mutate_model_file(valid_file: &[u8], mutations: &[[u8; 4]]) -> Vec<u8> {
    let mut tensors = BTreeMap::new();
    for (name, view) in SafeTensors::deserialize(valid_file).unwrap().tensors() {
        let tensor =
            Tensor { dtype: view.dtype(), shape: view.shape().into(), bytes: view.data().into() };
        tensors.insert(name, tensor);
    }
    tensors.remove(CHECKSUM_TENSOR);
    let mut description: Value =
        serde_json::from_slice(&tensors.remove(DESCRIPTION_TENSOR).unwrap().bytes).unwrap();
    let mut header_mutations = Vec::new();
    for &[kind, high_byte, low_byte, operand] in mutations {
        let position = usize::from(u16::from_be_bytes([high_byte, low_byte]));
        match kind % 8 {
            0 => header_mutations.push((position, operand)),
            1 | 2 => {
                let tensor_index = usize::from(kind / 8) % tensors.len();
                mutate_tensor(tensors.values_mut().nth(tensor_index).unwrap(), position, operand);
            }
            _ => {
                let seed = u64::from(kind) << 16 | position as u64;
                mutate_json(select_json_node(&mut description, seed), operand);
            }
        }
    }

    let bytes = description.to_string().into_bytes();
    let description_tensor = Tensor { dtype: Dtype::U8, shape: vec![bytes.len()], bytes };
    tensors.insert(DESCRIPTION_TENSOR.into(), description_tensor);
    let checksum = tensors
        .values()
        .fold(0, |seed, tensor| xxhash_rust::xxh3::xxh3_64_with_seed(&tensor.bytes, seed));
    let checksum_tensor =
        Tensor { dtype: Dtype::U64, shape: vec![1], bytes: checksum.to_le_bytes().into() };
    tensors.insert(CHECKSUM_TENSOR.into(), checksum_tensor);

    let views = tensors.iter().map(|(name, tensor)| {
        (name, TensorView::new(tensor.dtype, tensor.shape.clone(), &tensor.bytes).unwrap())
    });
    let (_, header) = SafeTensors::read_metadata(valid_file).unwrap();
    let mut file = safetensors::serialize(views, header.metadata().clone()).unwrap();
    let data_length: usize = tensors.values().map(|tensor| tensor.bytes.len()).sum();
    let header_length = file.len() - data_length;
    for (position, byte) in header_mutations {
        file[position % header_length] = byte;
    }
    file
}

/// Returns the node at the end of a random path from `node`. The path depends only on `seed`.
fn select_json_node(mut node: &mut Value, seed: u64) -> &mut Value {
    let mut rng = Rng::with_seed(seed);
    loop {
        let child_count = match node {
            Value::Array(items) => items.len(),
            Value::Object(fields) => fields.len(),
            _ => 0,
        };
        if child_count == 0 || rng.u8(..8) == 0 {
            return node;
        }
        let index = rng.usize(..child_count);
        node = match node {
            Value::Array(items) => &mut items[index],
            object => object.as_object_mut().unwrap().values_mut().nth(index).unwrap(),
        };
    }
}

/// Replaces `node`, or removes, duplicates or moves one of its children, as `operand` selects.
fn mutate_json(node: &mut Value, operand: u8) {
    let operand = usize::from(operand);
    match node {
        Value::Number(_) => {
            let numbers =
                json!([0, 1, 2, 3, 9, 64, 255, 65_535, u32::MAX, u64::MAX, -1, 0.5, 1e38, -1e39]);
            *node = numbers[operand % numbers.as_array().unwrap().len()].clone();
        }
        Value::Array(items) if !items.is_empty() => {
            let index = operand / 4 % items.len();
            match operand % 4 {
                0 => items.truncate(index),
                1 => items.push(items[index].clone()),
                2 => items.swap(0, index),
                _ => items[0] = items[index].clone(),
            }
        }
        Value::Object(fields) if fields.len() > 1 => {
            let [source_key, target_key] = [operand, operand / 16]
                .map(|index| fields.keys().nth(index % fields.len()).cloned().unwrap());
            let value = fields.remove(&source_key).unwrap();
            if source_key != target_key {
                fields.insert(target_key, value);
            }
        }
        _ => *node = REPLACEMENT_STRINGS[operand % REPLACEMENT_STRINGS.len()].into(),
    }
}

/// Gives `tensor` another shape or extreme values, as `operand` selects. `position` is the new
/// length of an axis, or the index of the element to replace.
fn mutate_tensor(tensor: &mut Tensor, position: usize, operand: u8) {
    let element_size = tensor.dtype.bitsize() / 8;
    let variant = usize::from(operand / 4);
    let extreme_bytes = match tensor.dtype {
        Dtype::F32 => EXTREME_FLOATS[variant % EXTREME_FLOATS.len()].to_le_bytes().to_vec(),
        _ => [i16::MAX, i16::MIN][variant % 2].to_le_bytes().to_vec(),
    };
    match operand % 4 {
        0 => {
            let axis = variant % tensor.shape.len();
            tensor.shape[axis] = position % 300;
        }
        1 => tensor.shape.reverse(),
        2 => {
            if let Some(element) = tensor.bytes.chunks_mut(element_size).nth(position) {
                element.copy_from_slice(&extreme_bytes);
            }
        }
        _ => tensor.bytes = extreme_bytes.repeat(tensor.bytes.len() / element_size),
    }
    tensor.bytes.resize(tensor.shape.iter().product::<usize>() * element_size, 0);
}

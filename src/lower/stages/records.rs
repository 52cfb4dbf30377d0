//! Records: the outputs of one vertex as 32-bit words, four to a texel, and the code that reads them back.

use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::rewrite::retype::part_of_copy;
use crate::plan::{Helper, Replay, ReplayValue, SHEET_WIDTH, TEXELS_PER_PASS};
use crate::{Feature, Stage};

const ROUTINES: &str = include_str!("../../../shaders/replay.glsl");

/// Four times what any driver passes between stages.
const MOST_WORDS: u64 = 512;

pub const TEXEL: Type = Type::vector(Scalar::U32, 4);

/// One variable in a record.
pub struct Field {
    /// The vertex shader's output. A built-in that it never names has none.
    pub output: Option<VarId>,
    /// The variable of the stage that reads it.
    pub input: VarId,
    /// Its type there, for one vertex. A built-in array may have another length in the vertex shader.
    pub ty: Type,
}

impl Field {
    /// The field for `input` of `consumer`, from the stage before. Linking has given both ends one name.
    pub fn of(input: VarId, producer: &Shader, consumer: &Shader, types: &Types) -> Self {
        let wanted = &consumer[input];
        let name = |variable: &Variable| types.block(variable.ty).map_or(variable.name, |it| types[it].name);
        let is_other_end = |output: &Variable| {
            let has_meaning = wanted.builtin().is_some_and(|it| it != BuiltinVar::Named);
            output.storage == Storage::Out
                && output.builtin() == wanted.builtin()
                && (has_meaning || name(output) == name(wanted))
        };
        let output = producer.globals_where(is_other_end).pop();
        Self { output, input, ty: wanted.vertex_type(consumer.stage, types) }
    }
}

/// The fields for all that `consumer` reads of each vertex from `producer`.
pub fn fields(producer: &Shader, consumer: &Shader, types: &Types) -> Vec<Field> {
    let inputs = consumer.globals_where(|it| it.storage == Storage::In && it.is_per_vertex(consumer.stage));
    inputs.into_iter().map(|input| Field::of(input, producer, consumer, types)).collect()
}

/// The words that a value of `ty` takes in a record.
pub fn words_of(ty: Type, types: &Types) -> u32 {
    types.contents(ty).components as u32
}

/// The texels of a record with these fields of `consumer`.
pub fn measure(fields: &[Field], consumer: &Shader, types: &Types, cx: &Lowering) -> Result<u32, Problem> {
    let mut words = 0;
    for Field { input, ty, .. } in fields {
        let span = consumer[*input].span;
        words += types.contents(*ty).components.min(MOST_WORDS + 1);
        if words > MOST_WORDS {
            return Err(Problem::limit(span, "the number of components in a vertex", MOST_WORDS as usize));
        } else if types.holds(*ty, &|ty| ty.scalar().is_some_and(|scalar| scalar.bits() > 32)) {
            return Err(cx.unsupported(span, "a way to pass 64-bit numbers to a stage that it lacks"));
        }
    }
    Ok(words.div_ceil(4) as u32)
}

/// The words of a record, each as an expression of the stage that writes it. A control shader's outputs have an element
/// for each `vertex`.
pub fn pack(b: &mut Builder, fields: &[Field], vertex: Option<ExprId>) -> Vec<ExprId> {
    fn add(b: &mut Builder, place: Option<ExprId>, ty: Type, words: &mut Vec<ExprId>) {
        match place {
            None => words.extend((0..b.types.contents(ty).components).map(|_| b.zero(Type::UINT))),
            Some(place) if ty.is_scalar() && ty.scalar().is_some_and(Scalar::is_float) => {
                let value = b.cast(place, Scalar::F32);
                words.push(b.builtin(Builtin::FloatBitsToUint, &[value]));
            }
            Some(place) if ty.is_scalar() => words.push(b.cast(place, Scalar::U32)),
            Some(place) => {
                for position in 0..b.part_count(ty) {
                    let part =
                        (position < b.part_count(b[place].ty)).then(|| part_of_copy(b, place, position));
                    let element = b.types.indexed(ty).map(|array| array.element);
                    add(b, part, element.unwrap_or_else(|| b.types.members(ty)[position as usize].ty), words);
                }
            }
        }
    }
    let mut words = Vec::new();
    for field in fields {
        let place = field.output.map(|output| {
            let (whole, vertex) = (b.var(output), vertex.map(|vertex| b.copy(vertex)));
            vertex.map_or(whole, |vertex| b.index(whole, vertex))
        });
        add(b, place, field.ty, &mut words);
    }
    words.resize_with(words.len().next_multiple_of(4), || b.zero(Type::UINT));
    words
}

/// Builds the start of a vertex shader that stands in for a later stage.
pub struct Reader<'r, 'a, 'p> {
    pub b: &'r mut Builder<'p>,
    pub cx: &'r mut Lowering<'a>,
    pub statements: Block,
    replay: &'r Replay,
}

/// An input primitive.
#[derive(Clone, Copy)]
pub struct Primitive {
    /// Its number within its instance, in the piece of the draw.
    number: VarId,
    instance: VarId,
}

impl<'r, 'a, 'p> Reader<'r, 'a, 'p> {
    pub fn new(b: &'r mut Builder<'p>, cx: &'r mut Lowering<'a>, replay: &'r Replay) -> Self {
        debug_assert!(b.stage == Stage::Vertex);
        Self { b, cx, statements: Block::new(), replay }
    }

    pub fn value(&mut self, value: ReplayValue) -> ExprId {
        let stem = format!("glfit_replay_{value:?}");
        let uniform = self.cx.helper(self.b, Helper::Replay(value), &stem, Type::INT);
        self.b.var(uniform)
    }

    /// A call of a function in `replay.glsl`, for primitives of `size` vertices.
    pub fn call(&mut self, name: &str, size: u32, operands: &[ExprId]) -> ExprId {
        let texts = [self.sheet_type().keyword(), SHEET_WIDTH.to_string(), size.to_string()];
        let defines = [("SHEET", &*texts[0]), ("WIDTH", &*texts[1]), ("SIZE", &*texts[2])];
        self.cx.call_routine(self.b, ROUTINES, name, &defines, operands)
    }

    fn sheet_type(&self) -> Type {
        let dim = if self.replay.has_buffer_texture { Dim::Buffer } else { Dim::D2 };
        Type::Sampler(Texture { dim, arrayed: false, shadow: false, scalar: Scalar::U32 })
    }

    /// A call of `function` on the sheet.
    pub fn read(&mut self, function: &str, position: ExprId) -> ExprId {
        let ty = self.sheet_type();
        let sheet = self.cx.helper(self.b, Helper::Sheet, "glfit_sheet", ty);
        let sheet = self.b.var(sheet);
        self.call(function, 1, &[sheet, position])
    }

    /// The entry at `position` of the list that begins at the word `start`.
    pub fn entry(&mut self, start: ReplayValue, position: ExprId) -> ExprId {
        let start = self.value(start);
        let position = self.b.binary(start, BinaryOp::Add, position);
        self.read("glfit_sheet_word", position)
    }

    pub fn local(&mut self, stem: &str, value: ExprId) -> VarId {
        let local = self.b.new_local(stem, self.b[value].ty);
        self.statements.push(Stmt::Declare(local, Some(value)));
        local
    }

    pub fn store(&mut self, variable: VarId, value: ExprId) {
        self.statements.push(Stmt::Expr(self.b.store(variable, value)));
    }

    pub fn vertex_id(&mut self) -> ExprId {
        let id = self.b.builtin_variable("gl_VertexID", self.cx.caps);
        self.b.var(id)
    }

    /// Takes the lowest digit in base `radix` off `number`, and gives it.
    pub fn take_digit(&mut self, number: VarId, radix: ExprId) -> ExprId {
        if self.b.as_integer(radix).is_some_and(|radix| radix <= 1) {
            return self.b.int(0);
        }
        let number = self.b.var(number);
        self.call("glfit_take_digit", 1, &[number, radix])
    }

    /// The primitive with this `number` among those of all the instances.
    pub fn primitive(&mut self, number: VarId) -> Primitive {
        let count = self.value(ReplayValue::InstancePrimitives);
        let within = self.take_digit(number, count);
        Primitive { number: self.local("glfit_primitive", within), instance: number }
    }

    /// A global that is given `value`, for other functions to read.
    pub fn global(&mut self, stem: &str, value: ExprId) -> VarId {
        let global = self.b.new_global(stem, self.b[value].ty, Storage::Private);
        self.store(global, value);
        global
    }

    /// `primitive`, in a form that other functions can use.
    pub fn lasting(&mut self, Primitive { number, instance }: Primitive) -> Primitive {
        let (number, instance) = (self.b.var(number), self.b.var(instance));
        Primitive {
            number: self.global("glfit_patch", number),
            instance: self.global("glfit_instance", instance),
        }
    }

    /// Its `gl_PrimitiveID`.
    pub fn id(&mut self, primitive: Primitive) -> ExprId {
        let (first, number) = (self.value(ReplayValue::FirstPrimitive), self.b.var(primitive.number));
        self.b.binary(first, BinaryOp::Add, number)
    }

    /// `a * factor + rest`
    pub fn scaled(&mut self, a: VarId, factor: ExprId, rest: ExprId) -> ExprId {
        let a = self.b.var(a);
        let product = self.b.binary(a, BinaryOp::Multiply, factor);
        self.b.binary(product, BinaryOp::Add, rest)
    }

    /// The record of `vertex` of a primitive, which has `size` vertices if the records are listed.
    pub fn record(&mut self, primitive: Primitive, vertex: ExprId, size: Option<ExprId>) -> VarId {
        let within = match size {
            Some(size) => {
                let position = self.scaled(primitive.number, size, vertex);
                self.entry(ReplayValue::ListStart, position)
            }
            None => {
                let stride = self.value(ReplayValue::Stride);
                self.scaled(primitive.number, stride, vertex)
            }
        };
        let count = self.value(ReplayValue::InstanceRecords);
        let record = self.scaled(primitive.instance, count, within);
        self.local("glfit_record", record)
    }

    /// Where `texel` of a captured `record` is in the sheet.
    pub fn locate(&mut self, record: VarId, texel: u32) -> ExprId {
        let before = texel - texel % TEXELS_PER_PASS;
        let width = self.b.int(TEXELS_PER_PASS.min(self.replay.record_texels - before));
        let mut rest = self.b.int(texel - before);
        if before > 0 {
            let (records, before) = (self.value(ReplayValue::Records), self.b.int(before));
            let start = self.b.binary(records, BinaryOp::Multiply, before);
            rest = self.b.binary(start, BinaryOp::Add, rest);
        }
        self.scaled(record, width, rest)
    }

    /// Fills `places`, one for each field, from `record`.
    pub fn unpack(&mut self, record: VarId, places: &[ExprId]) {
        self.unpack_from(0, places, &|reader, texel| reader.locate(record, texel));
    }

    /// Fills `places` from a record's word `first` on. `locate` tells where each of its texels is.
    pub fn unpack_from(&mut self, first: u32, places: &[ExprId], locate: &dyn Fn(&mut Self, u32) -> ExprId) {
        let count: u32 = places.iter().map(|place| words_of(self.b[*place].ty, self.b.types)).sum();
        let texels = Vec::from_iter((first / 4..(first + count).div_ceil(4)).map(|texel| {
            let position = locate(self, texel);
            let value = self.read("glfit_sheet_texel", position);
            self.local("glfit_texel", value)
        }));
        let words = texels.into_iter().flat_map(|texel| (0..4).map(move |word| (texel, word)));
        let mut words = words.skip(first as usize % 4);
        places.iter().for_each(|place| self.fill(*place, &mut words));
    }

    fn fill(&mut self, place: ExprId, words: &mut dyn Iterator<Item = (VarId, u32)>) {
        let (ty, b) = (self.b[place].ty, &mut *self.b);
        let Some(ValueType { scalar, columns: 1, rows }) = ty.value() else {
            for position in 0..b.part_count(ty) {
                let part = part_of_copy(self.b, place, position);
                self.fill(part, words);
            }
            return;
        };
        let own = Vec::from_iter(words.take(rows.into()).map(|(texel, word)| b.part_of(texel, word)));
        let mut value = if rows == 1 { own[0] } else { b.construct(ty.with_scalar(Scalar::U32), &own) };
        if scalar.is_float() {
            value = b.builtin(Builtin::UintBitsToFloat, &[value]);
        }
        let value = b.convert(value, ty);
        self.statements.push(Stmt::Expr(b.assign(place, value)));
    }
}

/// Whether the records go in a buffer texture, which needs no copy.
pub fn has_buffer_texture(cx: &Lowering) -> bool {
    cx.caps.has(Feature::TextureBuffers)
}

//! The calls on shaders and programs.

entries! {
    (cx, next, forward)

    [glCreateShader glCreateShaderObjectARB] (ty: u32) -> u32, meet() => cx.group.forget(forward());
    [glCreateProgram glCreateProgramObjectARB] () -> u32, meet() => cx.group.forget(forward());
    [glDeleteShader] (shader: u32), true => { forward(); cx.group.deleted(shader) };
    [glDeleteProgram glDeleteObjectARB] (program: u32), true => cx.delete_program(program, forward);
    [glCompileShader glCompileShaderARB] (shader: u32), true => cx.compile(shader, forward);
    [glLinkProgram glLinkProgramARB] (program: u32), true => cx.link(program);
    [glCreateShaderProgramv] (ty: u32, count: i32, sources: *const *const c_char) -> u32,
        meet() && count >= 0 => cx.shader_program(ty, &texts(sources, count).concat(), forward);

    [glUseProgram glUseProgramObjectARB] (program: u32),
        is_following() || in_use::has_deleted() => cx.use_program(program, forward);
    [glGenProgramPipelines glCreateProgramPipelines] (count: i32, pipelines: *mut u32),
        true => { HAS_PIPELINES.raise(); forward() };
    [glBindProgramPipeline] (pipeline: u32), is_following() => { forward(); cx.programs.forget_in_use() };
    [glActiveShaderProgram] (pipeline: u32, program: u32), is_following() => { forward(); cx.programs.forget_in_use() };
    [glUseProgramStages] (pipeline: u32, stages: u32, program: u32),
        is_following() => { forward(); cx.programs.forget_in_use() };
    [glDeleteProgramPipelines] (count: i32, pipelines: *const u32),
        is_following() => { forward(); cx.programs.forget_in_use() };

    [glBindAttribLocation glBindAttribLocationARB] (program: u32, location: u32, name: *const c_char),
        true => { forward(); cx.bound_attribute(program, location, &text(name)) };
    supplied [glBindFragDataLocation glBindFragDataLocationEXT] (program: u32, location: u32, name: *const c_char),
        true => cx.bind_output(program, OutputLocation { location, index: 0 }, &text(name), forward);
    supplied [glBindFragDataLocationIndexed glBindFragDataLocationIndexedEXT]
        (program: u32, location: u32, index: u32, name: *const c_char),
        true => cx.bind_output(program, OutputLocation { location, index }, &text(name), forward);
    [glTransformFeedbackVaryings glTransformFeedbackVaryingsEXT]
        (program: u32, count: i32, names: *const *const c_char, mode: u32),
        count >= 0 => { forward(); cx.bound_varyings(program, texts(names, count), mode) };

    [glGetShaderiv] (shader: u32, name: u32, value: *mut i32),
        true => answer(value, cx.shader_parameter(shader, name), forward);
    [glGetProgramiv] (program: u32, name: u32, value: *mut i32),
        true => answer(value, cx.program_parameter(program, name), forward);
    [glGetObjectParameterivARB] (object: u32, name: u32, value: *mut i32),
        true => answer(value, cx.shader_parameter(object, name).or_else(|| cx.program_parameter(object, name)), forward);
    [glGetShaderInfoLog] (shader: u32, room: i32, len: *mut i32, log: *mut c_char),
        true => TextOut::new(room, len, log).answer(cx.shader_log(shader), forward);
    [glGetProgramInfoLog] (program: u32, room: i32, len: *mut i32, log: *mut c_char),
        true => TextOut::new(room, len, log).answer(cx.program_log(program), forward);
    [glGetInfoLogARB] (object: u32, room: i32, len: *mut i32, log: *mut c_char),
        true => TextOut::new(room, len, log).answer(cx.shader_log(object).or_else(|| cx.program_log(object)), forward);

    [glGetProgramBinary glGetProgramBinaryOES] (program: u32, room: i32, len: *mut i32, format: *mut u32, binary: *mut u8),
        TRANSLATING.is_up() && room >= 0 => {
            let Some(header) = cx.binary_header(program) else { return forward() };
            let get = |own: &mut [u8]| raw::value(|len| next(program, own.len() as i32, len, format, own.as_mut_ptr()));
            answer(len, Some(cx.save_binary(&header, slice_mut(binary, room), get)), || ())
        };
    [glProgramBinary glProgramBinaryOES] (program: u32, format: u32, binary: *const u8, len: i32),
        len > 0 => cx.load_binary(program, slice(binary, len), |own| next(program, format, own.as_ptr(), own.len() as i32));

    [glGetUniformLocation glGetUniformLocationARB] (program: u32, name: *const c_char) -> i32,
        TRANSLATING.is_up() => cx.location(program, glow::UNIFORM, &text(name), |name| next(program, name));
    [glGetAttribLocation glGetAttribLocationARB] (program: u32, name: *const c_char) -> i32,
        TRANSLATING.is_up() => cx.look_up(program, &text(name), |name| next(program, name));
    [glGetFragDataLocation glGetFragDataLocationEXT] (program: u32, name: *const c_char) -> i32,
        TRANSLATING.is_up() => cx.location(program, glow::PROGRAM_OUTPUT, &text(name), |name| next(program, name));
    supplied [glGetFragDataIndex glGetFragDataIndexEXT] (program: u32, name: *const c_char) -> i32,
        true => cx.output_index(program, glow::PROGRAM_OUTPUT, &text(name), |name| next(program, name));
    [glGetUniformBlockIndex] (program: u32, name: *const c_char) -> u32,
        TRANSLATING.is_up()
        => cx.app_index(program, glow::UNIFORM_BLOCK, cx.look_up(program, &text(name), |name| next(program, name)));
    [glGetUniformIndices] (program: u32, count: i32, names: *const *const c_char, indices: *mut u32),
        TRANSLATING.is_up() && count > 0 => {
            let is_translated = cx.with_translated(program, |_, _| ()).is_some();
            if !is_translated {
                return forward();
            }
            for (name, index) in zip(texts(names, count), slice_mut(indices, count)) {
                cx.look_up(program, &name, |name| next(program, 1, &name, index));
                *index = cx.app_index(program, glow::UNIFORM, *index);
            }
        };

    [glGetActiveUniform glGetActiveUniformARB]
        (program: u32, index: u32, room: i32, len: *mut i32, size: *mut i32, ty: *mut u32, name: *mut c_char),
        TRANSLATING.is_up() => {
            let query = |index| next(program, index, room, len, size, ty, name);
            cx.describe(program, glow::UNIFORM, index, TextOut::new(room, len, name), query)
        };
    [glGetActiveAttrib glGetActiveAttribARB]
        (program: u32, index: u32, room: i32, len: *mut i32, size: *mut i32, ty: *mut u32, name: *mut c_char),
        TRANSLATING.is_up() => {
            let query = |index| next(program, index, room, len, size, ty, name);
            cx.describe(program, interface::ATTRIBUTES, index, TextOut::new(room, len, name), query)
        };
    [glGetTransformFeedbackVarying glGetTransformFeedbackVaryingEXT]
        (program: u32, index: u32, room: i32, len: *mut i32, size: *mut i32, ty: *mut u32, name: *mut c_char),
        TRANSLATING.is_up() => {
            let query = |index| next(program, index, room, len, size, ty, name);
            cx.describe(program, glow::TRANSFORM_FEEDBACK_VARYING, index, TextOut::new(room, len, name), query)
        };
    [glGetActiveUniformName] (program: u32, index: u32, room: i32, len: *mut i32, name: *mut c_char),
        TRANSLATING.is_up() => {
            let query = |index| next(program, index, room, len, name);
            cx.describe(program, glow::UNIFORM, index, TextOut::new(room, len, name), query)
        };
    [glGetActiveUniformBlockName] (program: u32, index: u32, room: i32, len: *mut i32, name: *mut c_char),
        TRANSLATING.is_up() => {
            let query = |index| next(program, index, room, len, name);
            cx.describe(program, glow::UNIFORM_BLOCK, index, TextOut::new(room, len, name), query)
        };
    [glGetActiveUniformsiv] (program: u32, count: i32, indices: *const u32, name: u32, values: *mut i32),
        TRANSLATING.is_up() => {
            let indices = slice(indices, count);
            let own: Vec<u32> = indices.iter().map(|index| cx.driver_index(program, glow::UNIFORM, *index)).collect();
            next(program, count, own.as_ptr(), name, values);
            for (index, value) in zip(indices, slice_mut(values, count)).filter(|_| name == glow::UNIFORM_NAME_LENGTH) {
                cx.resource_name(program, glow::UNIFORM, *index).inspect(|name| *value = length_of(name));
            }
        };
    [glGetActiveUniformBlockiv] (program: u32, index: u32, name: u32, values: *mut i32),
        TRANSLATING.is_up() => {
            forward();
            let property = match name {
                glow::UNIFORM_BLOCK_NAME_LENGTH => glow::NAME_LENGTH,
                glow::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES => glow::ACTIVE_VARIABLES,
                _ => return,
            };
            if cx.resource_name(program, glow::UNIFORM_BLOCK, index).is_some() {
                let count = raw::value(|count| next(program, index, glow::UNIFORM_BLOCK_ACTIVE_UNIFORMS, count));
                let values = slice_mut(values, if property == glow::NAME_LENGTH { 1 } else { count });
                cx.correct_properties((program, glow::UNIFORM_BLOCK, index), &[property], values, || count);
            }
        };

    [glGetProgramInterfaceiv] (program: u32, list: u32, name: u32, value: *mut i32),
        TRANSLATING.is_up() => answer(value, cx.list_parameter(program, list, name), forward);
    [glGetProgramResourceIndex] (program: u32, list: u32, name: *const c_char) -> u32,
        TRANSLATING.is_up()
        => cx.app_index(program, list, cx.look_up(program, &text(name), |name| next(program, list, name)));
    [glGetProgramResourceName] (program: u32, list: u32, index: u32, room: i32, len: *mut i32, name: *mut c_char),
        TRANSLATING.is_up() => {
            let query = |index| next(program, list, index, room, len, name);
            cx.describe(program, list, index, TextOut::new(room, len, name), query)
        };
    [glGetProgramResourceLocation] (program: u32, list: u32, name: *const c_char) -> i32,
        TRANSLATING.is_up() => cx.location(program, list, &text(name), |name| next(program, list, name));
    supplied [glGetProgramResourceLocationIndex glGetProgramResourceLocationIndexEXT]
        (program: u32, list: u32, name: *const c_char) -> i32,
        true => cx.output_index(program, list, &text(name), |name| next(program, list, name));
    [glGetProgramResourceiv]
        (program: u32, list: u32, index: u32, count: i32, properties: *const u32, room: i32, len: *mut i32, values: *mut i32),
        TRANSLATING.is_up() => {
            let (own, mut written) = (cx.driver_index(program, list, index), -1);
            next(program, list, own, count, properties, room, &mut written, values);
            answer(len, Some(written).filter(|written| *written >= 0), || ());
            let variables = || raw::value(|it| next(program, list, own, 1, &glow::NUM_ACTIVE_VARIABLES, 1, &mut 0, it));
            cx.correct_properties((program, list, index), slice(properties, count), slice_mut(values, written), variables)
        };
}

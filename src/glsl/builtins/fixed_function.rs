//! The rows of the variable table that belong to the fixed-function pipeline.

use super::gate::{FIXED, FRAG, VERT};
use super::variables::BuiltinVar::{self, *};
use super::variables::{EMITS, Length, VariableRow, named, row};
use crate::caps::Limit;
use crate::glsl::{Scalar, Storage, Type};

const FLOAT: Type = Type::FLOAT;
const VEC3: Type = Type::vec(3);
const VEC4: Type = Type::VEC4;
const MAT4: Type = Type::matrix(Scalar::F32, 4, 4);
const COORDS: Length = Length::Limit(Limit::MaxTextureCoords);
const LIGHTS: Length = Length::Limit(Limit::MaxLights);

const fn attribute(name: &'static str, ty: Type) -> VariableRow {
    named(name, Storage::In, ty, FIXED.only(VERT))
}

const fn output(name: &'static str, meaning: BuiltinVar, ty: Type) -> VariableRow {
    row(name, meaning, Storage::Out, ty, FIXED.only(EMITS))
}

const fn input(name: &'static str, meaning: BuiltinVar, ty: Type) -> VariableRow {
    row(name, meaning, Storage::In, ty, FIXED.only(FRAG))
}

const fn uniform(name: &'static str, ty: Type) -> VariableRow {
    named(name, Storage::Uniform, ty, FIXED)
}

const fn state(name: &'static str, type_name: &'static str, members: Members) -> VariableRow {
    uniform(name, Type::Void).structure(type_name, members)
}

type Members = &'static [(&'static str, Type)];

#[rustfmt::skip]
const POINT: Members = &[
    ("size", FLOAT), ("sizeMin", FLOAT), ("sizeMax", FLOAT), ("fadeThresholdSize", FLOAT),
    ("distanceConstantAttenuation", FLOAT), ("distanceLinearAttenuation", FLOAT),
    ("distanceQuadraticAttenuation", FLOAT),
];
#[rustfmt::skip]
const MATERIAL: Members = &[
    ("emission", VEC4), ("ambient", VEC4), ("diffuse", VEC4), ("specular", VEC4),
    ("shininess", FLOAT),
];
#[rustfmt::skip]
const LIGHT: Members = &[
    ("ambient", VEC4), ("diffuse", VEC4), ("specular", VEC4), ("position", VEC4), ("halfVector", VEC4),
    ("spotDirection", VEC3),
    ("spotExponent", FLOAT), ("spotCutoff", FLOAT), ("spotCosCutoff", FLOAT),
    ("constantAttenuation", FLOAT), ("linearAttenuation", FLOAT), ("quadraticAttenuation", FLOAT),
];
const PRODUCTS: Members = &[("ambient", VEC4), ("diffuse", VEC4), ("specular", VEC4)];
const FOG: Members =
    &[("color", VEC4), ("density", FLOAT), ("start", FLOAT), ("end", FLOAT), ("scale", FLOAT)];

pub static TABLE: &[VariableRow] = &[
    attribute("gl_Vertex", VEC4),
    attribute("gl_Normal", VEC3),
    attribute("gl_Color", VEC4),
    attribute("gl_SecondaryColor", VEC4),
    attribute("gl_FogCoord", FLOAT),
    attribute("gl_MultiTexCoord0", VEC4),
    attribute("gl_MultiTexCoord1", VEC4),
    attribute("gl_MultiTexCoord2", VEC4),
    attribute("gl_MultiTexCoord3", VEC4),
    attribute("gl_MultiTexCoord4", VEC4),
    attribute("gl_MultiTexCoord5", VEC4),
    attribute("gl_MultiTexCoord6", VEC4),
    attribute("gl_MultiTexCoord7", VEC4),
    output("gl_ClipVertex", ClipVertex, VEC4),
    output("gl_FrontColor", FrontColor, VEC4),
    output("gl_BackColor", BackColor, VEC4),
    output("gl_FrontSecondaryColor", FrontSecondaryColor, VEC4),
    output("gl_BackSecondaryColor", BackSecondaryColor, VEC4),
    output("gl_TexCoord", TexCoord, VEC4).array(Length::UpTo(Limit::MaxTextureCoords)),
    output("gl_FogFragCoord", FogFragCoord, FLOAT),
    input("gl_TexCoord", TexCoord, VEC4).array(Length::UpTo(Limit::MaxTextureCoords)),
    input("gl_FogFragCoord", FogFragCoord, FLOAT),
    input("gl_Color", FrontColor, VEC4),
    input("gl_SecondaryColor", FrontSecondaryColor, VEC4),
    uniform("gl_ModelViewMatrix", MAT4),
    uniform("gl_ModelViewMatrixInverse", MAT4),
    uniform("gl_ModelViewMatrixTranspose", MAT4),
    uniform("gl_ModelViewMatrixInverseTranspose", MAT4),
    uniform("gl_ProjectionMatrix", MAT4),
    uniform("gl_ProjectionMatrixInverse", MAT4),
    uniform("gl_ProjectionMatrixTranspose", MAT4),
    uniform("gl_ProjectionMatrixInverseTranspose", MAT4),
    uniform("gl_ModelViewProjectionMatrix", MAT4),
    uniform("gl_ModelViewProjectionMatrixInverse", MAT4),
    uniform("gl_ModelViewProjectionMatrixTranspose", MAT4),
    uniform("gl_ModelViewProjectionMatrixInverseTranspose", MAT4),
    uniform("gl_TextureMatrix", MAT4).array(COORDS),
    uniform("gl_TextureMatrixInverse", MAT4).array(COORDS),
    uniform("gl_TextureMatrixTranspose", MAT4).array(COORDS),
    uniform("gl_TextureMatrixInverseTranspose", MAT4).array(COORDS),
    uniform("gl_NormalMatrix", Type::matrix(Scalar::F32, 3, 3)),
    uniform("gl_NormalScale", FLOAT),
    uniform("gl_ClipPlane", VEC4).array(Length::Limit(Limit::MaxClipPlanes)),
    uniform("gl_TextureEnvColor", VEC4).array(Length::Limit(Limit::MaxTextureUnits)),
    uniform("gl_EyePlaneS", VEC4).array(COORDS),
    uniform("gl_EyePlaneT", VEC4).array(COORDS),
    uniform("gl_EyePlaneR", VEC4).array(COORDS),
    uniform("gl_EyePlaneQ", VEC4).array(COORDS),
    uniform("gl_ObjectPlaneS", VEC4).array(COORDS),
    uniform("gl_ObjectPlaneT", VEC4).array(COORDS),
    uniform("gl_ObjectPlaneR", VEC4).array(COORDS),
    uniform("gl_ObjectPlaneQ", VEC4).array(COORDS),
    state("gl_Point", "gl_PointParameters", POINT),
    state("gl_Fog", "gl_FogParameters", FOG),
    state("gl_LightSource", "gl_LightSourceParameters", LIGHT).array(LIGHTS),
    state("gl_LightModel", "gl_LightModelParameters", &[("ambient", VEC4)]),
    state("gl_FrontMaterial", "gl_MaterialParameters", MATERIAL),
    state("gl_FrontLightModelProduct", "gl_LightModelProducts", &[("sceneColor", VEC4)]),
    state("gl_FrontLightProduct", "gl_LightProducts", PRODUCTS).array(LIGHTS),
    state("gl_BackMaterial", "gl_MaterialParameters", MATERIAL),
    state("gl_BackLightModelProduct", "gl_LightModelProducts", &[("sceneColor", VEC4)]),
    state("gl_BackLightProduct", "gl_LightProducts", PRODUCTS).array(LIGHTS),
];

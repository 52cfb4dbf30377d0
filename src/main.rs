//! The `glfit` command.

mod cli;

fn main() -> std::process::ExitCode {
    glfit::suite::serve_if_worker();
    cli::main()
}

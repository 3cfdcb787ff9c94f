//! The `brikscope` program.

fn main() -> std::process::ExitCode {
    brikscope::main()
}

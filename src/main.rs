fn main() -> std::process::ExitCode {
    maskbox::main()
}

// RUN: irlab-opt %s --verify-diagnostics

// expected-error @+1 {{repeated DLTI key}}
module attributes {dlti.target_system_spec = #dlti.target_system_spec<"a" = #dlti.target_device_spec<"x" = 1>, "a" = #dlti.target_device_spec<"x" = 2>>} {
}

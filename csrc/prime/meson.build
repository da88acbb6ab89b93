# engine.c once for each prime field and kind of arithmetic. curve.c has the same lists.

special_primes = ['p160', 'p192', 'p224', 'p256', 'k256', 'p384', 'p521']
any_primes = ['any4', 'any6', 'any9']

prime_backends = {
  'plain': {'style': 'plain', 'fields': special_primes + any_primes, 'flags': []},
  'counting': {'style': 'plain', 'fields': any_primes, 'flags': ['-DKL_COUNTING', '-O1']},
}
if host_machine.cpu_family() == 'x86_64'
  prime_backends += {
    'mulx': {
      'style': 'mulx',
      'fields': special_primes + any_primes,
      'flags': ['-mbmi', '-mbmi2', '-madx'],
    },
  }
endif

foreach name, backend : prime_backends
  foreach field : backend['fields']
    header = custom_target(
      input: '../generate/prime_field.py',
      output: f'@name@_@field@.h',
      command: [build_python, '-B', '@INPUT@', field, backend['style'], '@OUTPUT@'],
      depend_files: '../generate/carry_chains.py',
    )
    engines += static_library(
      f'prime_@name@_@field@',
      ['engine.c', header],
      include_directories: '..',
      c_args: backend['flags'] + [
        '-DKL_PRIME',
        f'-DKL_ENGINE=kl_prime_engine_@name@_@field@',
        f'-DKL_FIELD_HEADER="@name@_@field@.h"',
        # A vector load of words that were just stored one by one has to wait for the cache.
        '-fno-tree-vectorize',
        '-fno-tree-slp-vectorize',
      ],
      gnu_symbol_visibility: 'hidden',
    )
  endforeach
endforeach

# Who refuses a version such as 1.0+cu130, and in which words.
# Source: warehouse/forklift/metadata.py of pypi/warehouse, which serves PyPI and TestPyPI; pypi/legacy for older words.

# Each with its subdomains.
hosts: [pypi.org, pypi.python.org, testpypi.python.org]

# "The use of local versions in '1.0+cu130' is not allowed"; "Can't use PEP 440 local versions"
refusal: (?i)local[ _-]version

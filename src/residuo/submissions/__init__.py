"""Taking work in: from the site, a download or `submitted/`, with what worksheets say of it."""
